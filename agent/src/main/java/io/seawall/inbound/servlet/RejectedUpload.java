package io.seawall.inbound.servlet;

import io.seawall.inbound.ServerInternals;
import io.seawall.jvm.log.Log;
import java.io.IOException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletRequestWrapper;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/**
 * Keeps a container's worker from waiting for the body of a rejected request. Closing the
 * connection would do that too, but a client that is still sending would get a reset and no answer.
 * Jetty needs no help.
 */
final class RejectedUpload {
  private RejectedUpload() {}

  static void release(HttpServletRequest request, HttpServletResponse response) {
    try {
      ServletRequest own = request;
      while (own instanceof ServletRequestWrapper) {
        own = ((ServletRequestWrapper) own).getRequest();
      }
      String type = own.getClass().getName();
      if (type.equals("org.apache.catalina.connector.RequestFacade") && hasHttp1Body(request)) {
        TomcatDrain.start(own, response);
      } else if (type.equals("io.undertow.servlet.spec.HttpServletRequestImpl")
          && (hasHttp1Body(request) || !isHttp1(request))) {
        // An exchange that is not in blocking mode is drained by the I/O thread.
        ServerInternals.set(ServerInternals.follow(own, "exchange"), "blockingHttpExchange", null);
      }
    } catch (IOException clientLeft) {
      // Then there is nothing to wait for.
    } catch (ReflectiveOperationException | RuntimeException | LinkageError fault) {
      // Tomcat 7, for one, lacks Servlet 3.1. The rejection itself stands.
      Log.fault("a rejected upload keeps its worker", fault);
    }
  }

  private static boolean hasHttp1Body(HttpServletRequest request) {
    return isHttp1(request)
        && (request.getContentLengthLong() > 0 || request.getHeader("Transfer-Encoding") != null);
  }

  private static boolean isHttp1(HttpServletRequest request) {
    return request.getProtocol().startsWith("HTTP/1");
  }
}
