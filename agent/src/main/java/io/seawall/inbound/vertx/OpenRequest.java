package io.seawall.inbound.vertx;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.seawall.call.ThreadContext;
import io.seawall.guard.Alarm;
import io.seawall.guard.Deadline;
import io.seawall.inbound.AdmittedRequest;
import io.seawall.inbound.InboundGuard;
import io.seawall.instrument.hook.Invocation;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import org.jspecify.annotations.Nullable;

/**
 * Ends an admitted request with its response. If its client leaves, it lasts while a handler still
 * runs, or clients that give up and try again would fill the worker pool past the limit.
 */
final class OpenRequest {
  private static final int SWITCHING_PROTOCOLS = 101;
  private static final long FIRST_LOOK_NANOS = MILLISECONDS.toNanos(100);
  private static final long RAREST_LOOK_NANOS = SECONDS.toNanos(2);

  final AdmittedRequest admitted;
  private final HttpServerResponse response;
  private final @Nullable Channel channel;
  private final Runnable forget;
  private int handlersRunning;
  private boolean clientLeft;
  private boolean over;
  private @Nullable Alarm look;

  OpenRequest(
      AdmittedRequest admitted,
      HttpServerResponse response,
      @Nullable Channel channel,
      Runnable forget) {
    this.admitted = admitted;
    this.response = response;
    this.channel = channel;
    this.forget = forget;
  }

  void serve(Handler<HttpServerRequest> handler, HttpServerRequest request) {
    // Only now, before any other thread has the response. Over HTTP/2 this takes the response's
    // lock and then the connection's, and a handler may take them in the other order.
    boolean closedAlready = response.closed();
    ThreadContext thread = ThreadContext.current();
    Deadline outer = thread.swapDeadline(admitted.deadline());
    handlerBegins();
    try {
      handler.handle(request);
    } finally {
      thread.swapDeadline(outer);
      handlerEnds();
      if (closedAlready) {
        responseIsOver();
      } else {
        look(FIRST_LOOK_NANOS);
      }
    }
  }

  @Nullable Object runHandler(Invocation invocation) throws Throwable {
    handlerBegins();
    try {
      return InboundGuard.proceedUnder(admitted.deadline(), invocation);
    } finally {
      handlerEnds();
    }
  }

  /** Returns whether its response had ended. */
  boolean endIfAnswered() {
    boolean ended = response.ended();
    if (ended) {
      responseIsOver();
    }
    return ended;
  }

  Handler<Void> noteEndBefore(@Nullable Handler<Void> own) {
    return nothing -> {
      responseIsOver();
      if (own != null) {
        own.handle(null);
      }
    };
  }

  Handler<Void> noteHeadersAfter(@Nullable Handler<Void> own) {
    return nothing -> {
      if (own != null) {
        own.handle(null);
      }
      admitted.answerBegan(response.getStatusCode(), response.headers()::get);
    };
  }

  private synchronized void handlerBegins() {
    handlersRunning++;
  }

  private void handlerEnds() {
    boolean left;
    synchronized (this) {
      left = --handlersRunning == 0 && clientLeft;
    }
    if (left) {
      admitted.abandon();
    }
  }

  /** Vert.x holds its connection's lock here, so this asks the response nothing under ours. */
  void responseIsOver() {
    boolean answered = response.headWritten() || isComplete();
    boolean idle;
    synchronized (this) {
      over = true;
      clientLeft = !answered;
      idle = handlersRunning == 0;
      if (look != null) {
        look.disarm();
      }
    }
    forget.run();
    if (answered) {
      admitted.end(response.getStatusCode());
    } else if (idle) {
      admitted.abandon();
    }
  }

  /** In 4.0 a WebSocket's handshake sets only the status. */
  private boolean isComplete() {
    return response.ended() || response.getStatusCode() == SWITCHING_PROTOCOLS;
  }

  /**
   * Vert.x calls no handler of ours for a response that becomes a WebSocket or a tunnel, nor for a
   * pipelined request that it begins to serve after the connection has closed.
   */
  private void look(long pauseNanos) {
    if (isComplete() || (channel != null && !channel.isActive())) {
      responseIsOver();
    }
    synchronized (this) {
      if (!over) {
        look =
            new Alarm(admitted.watchdog()) {
              @Override
              public void run() {
                look(Math.min(2 * pauseNanos, RAREST_LOOK_NANOS));
              }
            };
        look.armAfter(pauseNanos);
      }
    }
  }
}
