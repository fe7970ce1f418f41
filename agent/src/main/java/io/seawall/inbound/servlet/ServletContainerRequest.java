package io.seawall.inbound.servlet;

import io.seawall.guard.Watchdog;
import io.seawall.inbound.AdmittedRequest;
import io.seawall.inbound.BlockingRequest;
import io.seawall.instrument.hook.Invocation;
import javax.servlet.AsyncEvent;
import javax.servlet.AsyncListener;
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
    String rest = request.getPathInfo();
    // Unlike the request's URI, these are decoded and free of parameters.
    return request.getServletContext().getContextPath()
        + request.getServletPath()
        + (rest == null ? "" : rest);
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
    admitted.answerBeginsWhen(this::isCommitted);
    invocation.proceed();
    try {
      if (request.isAsyncStarted()) {
        request.getAsyncContext().addListener(new Completion(admitted, response));
        if (isCommitted()) {
          admitted.answerBegan();
        }
        return;
      }
    } catch (IllegalStateException completedMeanwhile) {
      // Another thread has finished the request, so it ends here like any other.
    }
    admitted.end(response.getStatus());
  }

  /** Tasks ask from their own threads, by when the container may have recycled the response. */
  private boolean isCommitted() {
    try {
      return response.isCommitted();
    } catch (RuntimeException recycled) {
      return true;
    }
  }

  private static final class Completion implements AsyncListener {
    private final AdmittedRequest admitted;
    private final HttpServletResponse response;

    Completion(AdmittedRequest admitted, HttpServletResponse response) {
      this.admitted = admitted;
      this.response = response;
    }

    @Override
    public void onComplete(AsyncEvent event) {
      admitted.end(response.getStatus());
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
      // A new cycle drops its listeners.
      event.getAsyncContext().addListener(this);
    }

    @Override
    public void onError(AsyncEvent event) {
      // Some containers send no completion after a broken connection.
      admitted.end(AdmittedRequest.FAILED);
    }

    @Override
    public void onTimeout(AsyncEvent event) {}
  }
}
