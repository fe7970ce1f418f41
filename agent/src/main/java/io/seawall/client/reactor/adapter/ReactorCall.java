package io.seawall.client.reactor.adapter;

import static java.util.Objects.requireNonNull;

import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.codec.http.HttpHeaders;
import io.seawall.call.ThreadContext;
import io.seawall.client.MissingSections;
import io.seawall.client.http.Canned;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.HttpCall;
import io.seawall.client.reactor.ReactorHooks;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import io.seawall.policy.Policy;
import io.seawall.policy.settings.FaultSettings;
import io.seawall.policy.settings.TimeoutSettings;
import java.io.IOException;
import java.net.ConnectException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Operators;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClientConfig;
import reactor.util.context.Context;

/** One subscription to a request. Its response is the connection on which the headers came. */
final class ReactorCall extends HttpCall<Connection> implements Consumer<MonoSink<Connection>> {
  final Internals internals;
  final HttpClientConfig config;
  final RequestUrl url;
  final Context context;

  /** Null if the policy has no retry. */
  final @Nullable SentRequest sent;

  /** Those of the first request that went out. WebClient sets them only once it is connected. */
  volatile @Nullable HttpHeaders sentHeaders;

  private final Object original;
  private final @Nullable ProxiedRequest proxied;
  private volatile @Nullable ReactorAttempt latest;
  private boolean hasAnAttempt;

  ReactorCall(
      Guard guard,
      Invocation invocation,
      Internals internals,
      HttpClientConfig config,
      RequestUrl url,
      Context context) {
    super(guard, invocation);
    original = invocation.receiver();
    this.internals = internals;
    this.config = config;
    this.url = url;
    this.context = context;
    sent = guard.policy.retry == null ? null : new SentRequest(this);
    proxied = ProxiedRequest.in(context);
    madeBy(internals.authorOf(config));
    noteWhatIsMissing(guard.written);
  }

  /** The application has subscribed. */
  @Override
  public void accept(MonoSink<Connection> sink) {
    Throwable earlier = proxied == null ? null : proxied.timeoutRepeatedBy(this);
    if (earlier != null) {
      sink.error(earlier);
      return;
    }
    sink.onCancel(this::cancel);
    try {
      enqueue((response, failure) -> deliver(sink, response, failure));
    } catch (RuntimeException | LinkageError | VirtualMachineError fault) {
      if (hasAnAttempt) {
        throw fault;
      }
      // The dispatcher cannot make up for it, since the subscriber has its subscription.
      Log.fault("a call to subscribe ran unprotected", fault);
      sink.onDispose(new Unguarded().subscribe(sink::success, sink::error, null, context));
    }
  }

  boolean opensAWebSocket() {
    return config.websocketClientSpec() != null;
  }

  boolean mayRepeatItsBody() {
    return guard.mayRetry() && isIdempotent();
  }

  /** The engine's exception as Netty would have it. */
  Throwable shown(Throwable failure) {
    Throwable shown = Errors.forApplication(failure, internals);
    if (proxied != null && failure instanceof Errors.Timeout) {
      proxied.timedOut(this, failure, shown);
    }
    return shown;
  }

  /** Only exceptions of ours pass here. */
  @Override
  protected Throwable asThrown(IOException exception) {
    if (proxied != null && exception instanceof ConnectException) {
      proxied.answers(
          exception,
          exception instanceof ConnectTimeoutException
              ? ProxiedRequest.GATEWAY_TIMEOUT
              : ProxiedRequest.UNAVAILABLE);
    }
    return exception;
  }

  @Override
  protected String method() {
    return config.method().name();
  }

  @Override
  protected String path() {
    return url.path;
  }

  @Override
  protected @Nullable String header(String name) {
    HttpHeaders known = sentHeaders;
    return joined((known != null ? known : config.headers()).getAll(name));
  }

  @Override
  protected @Nullable Deadline requestsDeadline(ThreadContext thread) {
    return context.getOrDefault(Deadline.class, thread.deadline());
  }

  @Override
  protected boolean canSendAgain() {
    return sent != null && sent.canRepeat();
  }

  @Override
  protected HttpAttempt<Connection> newAttempt(Permit permit, boolean first) {
    ReactorAttempt attempt = new ReactorAttempt(this, permit);
    hasAnAttempt = true;
    latest = attempt;
    return attempt;
  }

  @Override
  protected void leavesClient() {
    ReactorAttempt retried = latest;
    latest = null;
    if (retried != null) {
      retried.reportFailedRequest();
    }
  }

  @Override
  protected boolean takesCannedResponses() {
    return false;
  }

  @Override
  protected CompletableFuture<Connection> respond(Canned response) {
    throw new IllegalStateException();
  }

  @Override
  protected IOException timeoutException(Problem timeout) {
    return new Errors.Timeout(timeout);
  }

  @Override
  protected Throwable cancellation() {
    return new CancellationException();
  }

  private void deliver(
      MonoSink<Connection> sink, @Nullable Connection response, @Nullable Throwable failure) {
    // After a cancel the attempt frees its response, and Reactor would log an error as dropped.
    if (isCancelled()) {
      return;
    }
    if (failure != null) {
      sink.error(shown(failure));
    } else {
      sink.success(requireNonNull(response));
    }
  }

  private void noteWhatIsMissing(Policy policy) {
    if (policy.fallback != null) {
      MissingSections.note(guard, "fallback", ReactorHooks.NAME);
    }
    FaultSettings fault = policy.fault;
    if (fault != null
        && fault.error != FaultSettings.NO_ERROR
        && fault.error != FaultSettings.IO_ERROR) {
      MissingSections.note(
          guard, "a status as fault.error (it gets an I/O error)", ReactorHooks.NAME);
    }
    if (opensAWebSocket() && policy.timeout.idleNanos != TimeoutSettings.NONE) {
      MissingSections.note(guard, "timeout.idle on an open WebSocket", ReactorHooks.NAME);
    }
  }

  /** The request as the application made it. */
  private final class Unguarded extends Mono<Connection> {
    @Override
    public void subscribe(CoreSubscriber<? super Connection> subscriber) {
      try {
        callClient(original, subscriber);
      } catch (Throwable thrown) {
        Operators.error(subscriber, thrown);
      }
    }
  }
}
