package io.seawall.client.url;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/**
 * Where the JDK's {@code HttpURLConnection} is hooked. All that waits for a response, {@code
 * getResponseCode} and {@code URL.openStream} included, goes through {@code getInputStream}.
 */
public final class UrlHooks {
  static final String HTTP = "sun/net/www/protocol/http/HttpURLConnection";
  static final String WIRE = "sun/net/www/http/HttpClient";

  /** The {@code HttpsURLConnection} that the application holds passes each call on to this. */
  private static final String HTTPS =
      "sun/net/www/protocol/https/AbstractDelegateHttpsURLConnection";

  enum Operation {
    CONNECT,
    OUTPUT,
    INPUT,
    DISCONNECT,
    OPEN_SOCKET,
    ASK_FOR_COOKIES,
    TRANSMIT,
    RELEASE
  }

  private UrlHooks() {}

  public static Client client() {
    String request = "(Lsun/net/www/MessageHeader;Lsun/net/www/http/PosterOutputStream;)V";
    return new Client(
            "io.seawall.client.url.UrlAdapter",
            "java.net.HttpURLConnection",
            Arrays.asList(
                onConnection("connect", "()V", Operation.CONNECT),
                onConnection("getOutputStream", "()Ljava/io/OutputStream;", Operation.OUTPUT),
                onConnection("getInputStream", "()Ljava/io/InputStream;", Operation.INPUT),
                onConnection("disconnect", "()V", Operation.DISCONNECT),
                opens(HTTP, "I)"),
                opens(HTTP, "IZ)"),
                opens(HTTPS, "I)"),
                opens(HTTPS, "IZ)"),
                Hook.notice(HTTP, "setCookieHeader", "()V", Operation.ASK_FOR_COOKIES),
                Hook.notice(WIRE, "writeRequests", request, Operation.TRANSMIT),
                Hook.notice(WIRE, "finished", "()V", Operation.RELEASE)))
        .named("HttpURLConnection")
        .calledThrough(
            new Api("URL (remote if it is http)", "openStream|getContent", "java/net/", "URL"),
            new Api(
                "HttpURLConnection",
                "connect|getInputStream|getOutputStream|getResponseCode",
                "",
                "java/net/URLConnection",
                "java/net/HttpURLConnection",
                "javax/net/ssl/HttpsURLConnection"));
  }

  /**
   * Runs after the JDK has missed its {@code ResponseCache}, and before it takes an idle socket.
   */
  private static Hook opens(String type, String lastParameters) {
    String descriptor = "(Ljava/net/URL;Ljava/net/Proxy;" + lastParameters + "L" + WIRE + ";";
    return Hook.notice(type, "getNewHttpClient", descriptor, Operation.OPEN_SOCKET);
  }

  private static Hook onConnection(String name, String descriptor, Operation operation) {
    return Hook.around("java/net/HttpURLConnection", name, descriptor, operation)
        .withPrologueIn(HTTP, HTTPS);
  }
}
