package io.seawall.it.inbound.app;

import jakarta.servlet.DispatcherType;
import java.beans.Statement;
import java.util.EnumSet;
import java.util.function.Supplier;
import org.eclipse.jetty.ee10.servlet.ErrorPageErrorHandler;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;

/** The {@link Site} in Jetty. It uses only what Jetty 9 and 12 have in common. */
public final class JettySite {
  private JettySite() {}

  public static void main(String[] arguments) throws Exception {
    Server server = new Server();
    connector(server, Site.SECOND_PORT);
    ServerConnector first = connector(server, 0);
    ServletContextHandler app = context("/app");
    FilterHolder filter = new FilterHolder(new OrderFilter());
    filter.setAsyncSupported(true);
    app.addFilter(filter, "/*", EnumSet.allOf(DispatcherType.class));
    ErrorPageErrorHandler errors = new ErrorPageErrorHandler();
    errors.addErrorPage(400, 599, Site.ERROR_PAGE);
    // The parameter's type differs between the versions.
    new Statement(app, "setErrorHandler", new Object[] {errors}).execute();
    ContextHandlerCollection contexts = new ContextHandlerCollection();
    contexts.addHandler(asHandler(app));
    contexts.addHandler(asHandler(context("/bare")));
    server.setHandler(contexts);
    server.start();
    Site.announce(first.getLocalPort());
  }

  private static ServerConnector connector(Server server, int port) throws Exception {
    ServerConnector connector = new ServerConnector(server, 1, 1);
    allowAmbiguousPaths(
        connector.getConnectionFactory(HttpConnectionFactory.class).getHttpConfiguration());
    connector.setHost(Site.HOST);
    connector.setPort(port);
    server.addConnector(connector);
    return connector;
  }

  /** As a service does whose paths hold encoded slashes. */
  private static void allowAmbiguousPaths(HttpConfiguration http) throws Exception {
    try {
      Object legacy =
          Class.forName("org.eclipse.jetty.http.UriCompliance").getField("LEGACY").get(null);
      new Statement(http, "setUriCompliance", new Object[] {legacy}).execute();
    } catch (ClassNotFoundException inJetty9) {
      // It allows them anyway.
    }
  }

  private static ServletContextHandler context(String path) {
    ServletContextHandler context = new ServletContextHandler();
    context.setContextPath(path);
    ServletHolder servlet = new ServletHolder(new OrderServlet());
    servlet.setAsyncSupported(true);
    context.addServlet(servlet, "/*");
    return context;
  }

  /** In Jetty 12 a javax context only supplies a handler. */
  private static Handler asHandler(Object context) {
    return (Handler) (context instanceof Supplier ? ((Supplier<?>) context).get() : context);
  }
}
