package io.seawall.it.inbound.app;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.ErrorPage;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;
import org.apache.tomcat.util.modeler.Registry;

/** The {@link Site} in Tomcat. */
public final class TomcatSite {
  private static final String THREAD = "thread";

  private TomcatSite() {}

  public static void main(String[] arguments) throws Exception {
    Registry.disableRegistry();
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(Files.createTempDirectory(Paths.get("target"), "tomcat").toString());
    connector(tomcat, Site.SECOND_PORT);
    Connector first = connector(tomcat, 0);
    // With a request listener, Seawall must not make a rejected upload asynchronous.
    context(tomcat, "/bare").setApplicationEventListeners(new Object[] {new SameThread()});
    Context app = context(tomcat, "/app");
    addFilter(app);
    ErrorPage page = new ErrorPage();
    page.setLocation(Site.ERROR_PAGE);
    app.addErrorPage(page);
    tomcat.start();
    Site.announce(first.getLocalPort());
  }

  private static Connector connector(Tomcat tomcat, int port) {
    Connector connector = new Connector();
    connector.setPort(port);
    connector.setProperty("address", Site.HOST);
    connector.setProperty("minSpareThreads", "1");
    connector.setProperty("maxThreads", String.valueOf(Site.WORKERS));
    tomcat.getService().addConnector(connector);
    return connector;
  }

  private static Context context(Tomcat tomcat, String path) {
    Context context = tomcat.addContext(path, null);
    Tomcat.addServlet(context, "orders", new OrderServlet()).setAsyncSupported(true);
    context.addServletMappingDecoded("/*", "orders");
    return context;
  }

  private static void addFilter(Context context) {
    FilterDef filter = new FilterDef();
    filter.setFilterName("orders");
    filter.setFilter(new OrderFilter());
    filter.setAsyncSupported("true");
    context.addFilterDef(filter);
    FilterMap mapping = new FilterMap();
    mapping.setFilterName("orders");
    mapping.addURLPattern("/*");
    for (DispatcherType dispatch : DispatcherType.values()) {
      mapping.setDispatcher(dispatch.name());
    }
    context.addFilterMap(mapping);
  }

  private static final class SameThread implements ServletRequestListener {
    @Override
    public void requestDestroyed(ServletRequestEvent event) {
      HttpServletRequest request = (HttpServletRequest) event.getServletRequest();
      if (request.getMethod().equals("PUT")
          && request.getAttribute(THREAD) != Thread.currentThread()) {
        new Order(request::getHeader).note("ended on another thread");
      }
    }

    @Override
    public void requestInitialized(ServletRequestEvent event) {
      event.getServletRequest().setAttribute(THREAD, Thread.currentThread());
    }
  }
}
