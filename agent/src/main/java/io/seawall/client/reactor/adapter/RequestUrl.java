package io.seawall.client.reactor.adapter;

import io.seawall.jvm.log.Log;
import io.seawall.policy.destination.Destination;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import reactor.netty.http.client.HttpClientConfig;

/** Where a request goes. Reactor Netty takes text that {@link URI} would refuse. */
final class RequestUrl {
  private static final int MOST_PORT_DIGITS = 5;

  final Destination destination;

  /** As it is sent, without the query. */
  final String path;

  /** What the client's supplier of addresses answered. Null unless the URL is relative. */
  final @Nullable SocketAddress suppliedAddress;

  private RequestUrl(Destination destination, String path) {
    this(destination, path, null);
  }

  private RequestUrl(Destination destination, String path, @Nullable SocketAddress supplied) {
    suppliedAddress = supplied;
    this.destination = destination;
    this.path = path;
  }

  /** Null if it names no host. */
  static @Nullable RequestUrl of(HttpClientConfig config, @Nullable URI uri) {
    if (uri != null) {
      return uri.getHost() == null
          ? null
          : new RequestUrl(
              destination(uri.getScheme(), uri.getHost(), uri.getPort()), uri.getRawPath());
    }
    String url = config.uri() == null ? "/" : config.uri();
    String base = config.baseUrl();
    if (base != null && url.startsWith("/")) {
      url = (base.endsWith("/") ? base.substring(0, base.length() - 1) : base) + url;
    }
    if (!url.startsWith("/")) {
      return parse(url, config.isSecure());
    }
    SocketAddress supplied = config.remoteAddress().get();
    Destination remote = destinationAt(supplied);
    if (remote == null) {
      Log.unprotected("calls through Reactor Netty to a Unix domain socket are not protected");
    }
    return remote == null
        ? null
        : new RequestUrl(remote, url.substring(0, indexOf(url, "?#", 0)), supplied);
  }

  /** {@code secure} chooses the scheme if the text has none. */
  static @Nullable RequestUrl parse(String url, boolean secure) {
    int firstMark = indexOf(url, ":/?#", 0);
    boolean hasScheme = url.startsWith("://", firstMark);
    String scheme = hasScheme ? url.substring(0, firstMark) : secure ? "https" : "http";
    int start = hasScheme ? firstMark + "://".length() : 0;
    int end = indexOf(url, "/?#", start);
    // A password must not become part of a destination's name.
    start = Math.max(start, url.lastIndexOf('@', end - 1) + 1);
    int colon = url.lastIndexOf(':', end - 1);
    int port = colon < start ? -1 : portIn(url, colon + 1, end);
    String host = url.substring(start, port < 0 ? end : colon);
    return host.isEmpty()
        ? null
        : new RequestUrl(
            destination(scheme, host, port), url.substring(end, indexOf(url, "?#", end)));
  }

  /** Null for a domain socket. */
  static @Nullable Destination destinationAt(@Nullable SocketAddress address) {
    if (!(address instanceof InetSocketAddress)) {
      return null;
    }
    InetSocketAddress inet = (InetSocketAddress) address;
    return Destination.http(inet.getHostString(), inet.getPort());
  }

  private static Destination destination(String scheme, String host, int port) {
    return Destination.http("wss".equalsIgnoreCase(scheme) ? "https" : scheme, host, port);
  }

  /** Returns -1 unless this part is a number. */
  private static int portIn(String url, int from, int to) {
    if (from == to || to - from > MOST_PORT_DIGITS) {
      return -1;
    }
    int port = 0;
    for (int i = from; i < to; i++) {
      char digit = url.charAt(i);
      if (digit < '0' || digit > '9') {
        return -1;
      }
      port = port * 10 + digit - '0';
    }
    return port;
  }

  /** Where the first of these characters is, or else the text's end. */
  private static int indexOf(String text, String characters, int from) {
    int at = from;
    while (at < text.length() && characters.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return at;
  }
}
