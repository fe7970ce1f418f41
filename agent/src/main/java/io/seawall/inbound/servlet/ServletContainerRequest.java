package io.seawall.inbound.servlet;

import io.seawall.guard.Watchdog;
import io.seawall.guard.route.Spellings;
import io.seawall.inbound.AdmittedRequest;
import io.seawall.inbound.BlockingRequest;
import io.seawall.instrument.hook.Invocation;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** One request to a servlet container. */
final class ServletContainerRequest implements BlockingRequest {
  /** Marks a request, which may meet another hook on another thread and in a wrapper. */
  private static final String ADMITTED = "io.seawall.admitted";

  private final HttpServletRequest request;
  private final HttpServletResponse response;
  private final Invocation invocation;

  ServletContainerRequest(
      HttpServletRequest request, HttpServletResponse response, Invocation invocation) {
    this.request = request;
    this.response = response;
    this.invocation = invocation;
  }

  static boolean wasAdmitted(HttpServletRequest request) {
    return request.getAttribute(ADMITTED) != null;
  }

  @Override
  public String method() {
    return request.getMethod();
  }

  @Override
  public String path() {
    try {
      String rest = request.getPathInfo();
      // Unlike the request's URI, these are decoded and free of parameters.
      return request.getServletContext().getContextPath()
          + request.getServletPath()
          + (rest == null ? "" : rest);
    } catch (IllegalArgumentException ambiguous) {
      // Jetty 12 can be set to serve a path with %2F or // in it, and still does not decode that.
      return Spellings.decoded(rawPath());
    }
  }

  @Override
  public String rawPath() {
    String uri = request.getRequestURI();
    return uri == null ? "" : uri;
  }

  @Override
  public @Nullable String prefix() {
    return null;
  }

  @Override
  public int port() {
    return request.getLocalPort();
  }

  @Override
  public @Nullable String header(String name) {
    return request.getHeader(name);
  }

  @Override
  public void reject(int status, String retryAfterSeconds, Watchdog watchdog) {
    // Not sendError, which would run the application's error page.
    response.setStatus(status);
    response.setHeader("Retry-After", retryAfterSeconds);
    response.setContentLength(0);
    RejectedUpload.release(request, response);
  }

  @Override
  public void serve(AdmittedRequest admitted) throws Throwable {
    request.setAttribute(ADMITTED, true);
    ResponseWatch watch = new ResponseWatch(admitted, response);
    try {
      watch.followDeadline();
      invocation.proceed();
    } catch (Throwable thrown) {
      watch.end(AdmittedRequest.FAILED);
      throw thrown;
    }
    watch.handlerReturned(request);
  }
}
