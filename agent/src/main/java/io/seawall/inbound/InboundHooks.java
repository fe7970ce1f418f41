package io.seawall.inbound;

import io.seawall.inbound.grpc.GrpcServerHooks;
import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Hook;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Where incoming requests are met. */
public final class InboundHooks {
  /** Public, since an adapter may be in another class loader. */
  public enum Operation {
    HANDLE,
    SEND_HEADERS,
    CLOSE
  }

  /**
   * The classes that start a request's filter chain. Hooking each filter would deepen every stack.
   */
  private static final String[] CHAIN_STARTERS = {
    "org/apache/catalina/core/StandardWrapperValve",
    "io/undertow/servlet/handlers/FilterHandler",
    "org/eclipse/jetty/servlet/ServletHandler",
    "org/eclipse/jetty/ee8/servlet/ServletHandler",
    "org/eclipse/jetty/ee9/servlet/ServletHandler",
    "org/eclipse/jetty/ee10/servlet/ServletHandler$MappedServlet",
    "org/eclipse/jetty/ee11/servlet/ServletHandler$MappedServlet"
  };

  private InboundHooks() {}

  public static List<Client> servers() {
    List<Client> servers = new ArrayList<>();
    servers.add(servlets("javax"));
    servers.add(servlets("jakarta").renaming("javax/servlet/", "jakarta/servlet/"));
    servers.add(jdk());
    servers.addAll(EventLoopHooks.servers());
    servers.add(GrpcServerHooks.server());
    return servers;
  }

  private static Client servlets(String root) {
    String api = root + "/servlet/";
    String descriptor = "(L" + api + "ServletRequest;L" + api + "ServletResponse;)V";
    return new Client(
        "io.seawall.inbound.servlet.ServletAdapter",
        root + ".servlet.Servlet",
        Arrays.asList(
            Hook.around(api + "FilterChain", "doFilter", descriptor, Operation.HANDLE)
                .atSitesOf(
                    api + "FilterChain",
                    "org/apache/catalina/core/ApplicationFilterChain",
                    "io/undertow/servlet/handlers/FilterHandler$FilterChainImpl")
                .onlyWithin(CHAIN_STARTERS),
            // For a request with no filters, and for any other container.
            Hook.around(api + "Servlet", "service", descriptor, Operation.HANDLE)
                .atSitesOf(api + "Servlet")));
  }

  private static Client jdk() {
    String chain = "com/sun/net/httpserver/Filter$Chain";
    String exchange = "com/sun/net/httpserver/HttpExchange";
    String[] exchanges = {
      "sun/net/httpserver/HttpExchangeImpl", "sun/net/httpserver/HttpsExchangeImpl"
    };
    return new Client(
        "io.seawall.inbound.httpserver.HttpServerAdapter",
        "com.sun.net.httpserver.HttpExchange",
        Arrays.asList(
            Hook.around(chain, "doFilter", "(L" + exchange + ";)V", Operation.HANDLE)
                .withPrologueIn(chain),
            Hook.notice(exchange, "sendResponseHeaders", "(IJ)V", Operation.SEND_HEADERS)
                .withPrologueIn(exchanges),
            Hook.notice(exchange, "close", "()V", Operation.CLOSE).withPrologueIn(exchanges)));
  }
}
