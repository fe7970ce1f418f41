package io.seawall.it.inbound.app;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** Serves every path, in each of the ways that a servlet can. */
public final class OrderServlet extends HttpServlet {
  private static final int NO_TIMEOUT = 0;

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    Order order = new Order(request::getHeader);
    DispatcherType dispatch = request.getDispatcherType();
    order.note(String.valueOf(dispatch));
    if (dispatch == DispatcherType.ASYNC) {
      resume(order, request);
    } else if (dispatch != DispatcherType.REQUEST || request.isAsyncStarted()) {
      response.getOutputStream().print("ok");
    } else {
      begin(order, request, response);
    }
  }

  private void begin(Order order, HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    switch (order.action) {
      case "forward":
        request.getRequestDispatcher(request.getPathInfo()).forward(request, response);
        break;
      case "include":
        request.getRequestDispatcher(request.getPathInfo()).include(request, response);
        break;
      case "send-error":
        response.sendError(500);
        break;
      case "async":
        completeOnRelease(order, start(request, NO_TIMEOUT));
        break;
      case "async-twice":
      case "async-dispatch-throw":
        start(request, NO_TIMEOUT).dispatch();
        break;
      case "async-at-once":
        start(request, NO_TIMEOUT).complete();
        break;
      case "async-race":
        Elsewhere.start(start(request, NO_TIMEOUT)::complete);
        break;
      case "async-timeout":
        start(request, 100);
        break;
      case "async-throw":
        // Jetty 12 answers this only at the timeout.
        start(request, 300);
        throw new IllegalStateException("failing on request");
      case "async-hand-over":
        handOver(this, request, start(request, NO_TIMEOUT));
        break;
      case "async-stream":
        stream(order, start(request, NO_TIMEOUT));
        break;
      case "events":
        events(order, start(request, NO_TIMEOUT));
        break;
      case "events-here":
        order.streamTo(beginStream(response));
        break;
      case "relay":
        order.relayTo(() -> beginStream(response));
        break;
      case "quiet-events":
        start(request, NO_TIMEOUT);
        beginStream(response);
        break;
      case "late-events":
        start(request, NO_TIMEOUT);
        Elsewhere.start(
            () -> {
              Thread.sleep(400);
              beginStream(response);
            });
        break;
      default:
        response.getOutputStream().print(order.perform());
    }
  }

  private static void resume(Order order, HttpServletRequest request) {
    if (!order.action.equals("async-twice")) {
      throw new IllegalStateException("failing on request");
    }
    completeOnRelease(order, start(request, NO_TIMEOUT));
  }

  private static AsyncContext start(HttpServletRequest request, int timeoutMillis) {
    AsyncContext context = request.startAsync();
    context.setTimeout(timeoutMillis);
    return context;
  }

  private static void completeOnRelease(Order order, AsyncContext context) {
    Elsewhere.start(
        () -> {
          String answer = order.hold();
          context.getResponse().getOutputStream().print(answer);
          context.complete();
        });
  }

  private static void handOver(Servlet servlet, HttpServletRequest request, AsyncContext context) {
    Elsewhere.start(
        () -> {
          // Time for the container's thread to leave.
          Thread.sleep(100);
          servlet.service(request, context.getResponse());
          context.complete();
        });
  }

  /** As Spring's {@code SseEmitter} is fed. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private static void events(Order order, AsyncContext context) throws IOException {
    PrintWriter body = context.getResponse().getWriter();
    Tasks.start(
        "execute",
        () -> {
          order.streamTo(event -> body.append(event).flush());
          context.complete();
          return "";
        });
  }

  private static Consumer<String> beginStream(HttpServletResponse response) {
    try {
      response.setContentType("text/event-stream");
      PrintWriter body = response.getWriter();
      response.flushBuffer();
      return event -> body.append(event).flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void stream(Order order, AsyncContext context) {
    ServletResponse response = context.getResponse();
    Elsewhere.start(
        () -> {
          order.note("held");
          try {
            while (true) {
              response.getOutputStream().print("more");
              response.flushBuffer();
              Thread.sleep(20);
            }
          } finally {
            context.complete();
          }
        });
  }
}
