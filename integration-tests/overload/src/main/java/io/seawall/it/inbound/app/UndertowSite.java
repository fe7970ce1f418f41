package io.seawall.it.inbound.app;

import io.undertow.Handlers;
import io.undertow.Undertow;
import io.undertow.server.HttpHandler;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.DeploymentManager;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import java.net.InetSocketAddress;

/** The {@link Site} in Undertow. */
public final class UndertowSite {
  private UndertowSite() {}

  public static void main(String[] arguments) throws Exception {
    DeploymentInfo app =
        context("/app")
            .addFilter(Servlets.filter("orders", OrderFilter.class).setAsyncSupported(true))
            .addErrorPage(Servlets.errorPage(Site.ERROR_PAGE));
    for (DispatcherType dispatch : DispatcherType.values()) {
      app.addFilterUrlMapping("orders", "/*", dispatch);
    }
    Undertow server =
        Undertow.builder()
            .addHttpListener(Site.SECOND_PORT, Site.HOST)
            .addHttpListener(0, Site.HOST)
            .setWorkerThreads(Site.WORKERS)
            .setHandler(
                Handlers.path()
                    .addPrefixPath("/app", deploy(app))
                    .addPrefixPath("/bare", deploy(context("/bare"))))
            .build();
    server.start();
    Site.announce(((InetSocketAddress) server.getListenerInfo().get(1).getAddress()).getPort());
  }

  private static DeploymentInfo context(String path) {
    return Servlets.deployment()
        .setClassLoader(UndertowSite.class.getClassLoader())
        .setContextPath(path)
        .setDeploymentName(path)
        .addServlet(Servlets.servlet(OrderServlet.class).addMapping("/*").setAsyncSupported(true));
  }

  private static HttpHandler deploy(DeploymentInfo context) throws ServletException {
    DeploymentManager manager = Servlets.defaultContainer().addDeployment(context);
    manager.deploy();
    return manager.start();
  }
}
