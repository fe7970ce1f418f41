package io.seawall.client.http;

import static java.util.Objects.requireNonNull;

import io.seawall.call.Attempt;
import io.seawall.call.Call;
import io.seawall.call.ThreadContext;
import io.seawall.guard.Count;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.RequestKind;
import io.seawall.guard.Role;
import io.seawall.guard.TraceNotes;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Target;
import io.seawall.jvm.trace.Trace;
import io.seawall.policy.settings.FallbackSettings;
import io.seawall.policy.settings.FaultSettings;
import io.seawall.policy.settings.RetrySettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What HTTP adds to a {@link Call}: which requests may be sent twice, the fallback response, and
 * the exceptions that HTTP clients share. Each client's subclass describes its request.
 *
 * @param <R> the client's response
 */
public abstract class HttpCall<R> extends Call<R> {
  private static final List<String> READS = Arrays.asList("GET", "HEAD", "OPTIONS");

  private final Thread caller = Thread.currentThread();
  private final Target target;

  /** The permit of the call whose interceptor or authenticator makes this one, under one guard. */
  private final @Nullable Permit enclosing;

  /** Only until the adapter returns. */
  private @Nullable Invocation invocation;

  private boolean hasUsedClient;

  protected HttpCall(Guard guard, Invocation invocation) {
    super(guard);
    this.invocation = invocation;
    target = invocation.target();
    madeBy(invocation.site());
    Attempt<?> outer = invocation.context().attempt();
    enclosing = outer != null && outer.permit.guard == guard ? outer.permit : null;
  }

  protected abstract String method();

  protected abstract String path();

  /** The values of one of the request's headers, joined by commas. */
  protected abstract @Nullable String header(String name);

  /** Whether the request can go out again, byte for byte. */
  protected abstract boolean canSendAgain();

  /** {@code first} is whether no earlier attempt has gone to the client. */
  protected abstract HttpAttempt<R> newAttempt(Permit permit, boolean first);

  /** Makes an ordinary response of this client. */
  protected abstract CompletableFuture<R> respond(Canned response);

  @Override
  protected abstract Throwable cancellation();

  @Override
  protected Throwable interruption(InterruptedException interrupt) {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("interrupted");
  }

  protected IOException timeoutException(Problem timeout) {
    return new SocketTimeoutException(timeout.message());
  }

  protected IOException connectTimeoutException(Problem timeout) {
    return timeoutException(timeout);
  }

  /** What the client throws when the application's own timeout has run out. */
  protected IOException callersTimeout() {
    return new InterruptedIOException("timeout");
  }

  /** Gives an exception of ours the wrapping that the client's own would have. */
  protected Throwable asThrown(IOException exception) {
    return exception;
  }

  /** Whether the application's code gets the body before the call returns. */
  protected boolean hasBodyHandler() {
    return false;
  }

  /** Whether its client can be given a response that no server sent. */
  protected boolean takesCannedResponses() {
    return !isWebSocket();
  }

  /** Whether it may be answered from a cache. See {@link HttpAttempt#reachesFor}. */
  protected boolean mayUseCache() {
    return false;
  }

  /** Whether it has interceptors, which may have a cache of their own for an outage. */
  protected boolean hasInterceptors() {
    return false;
  }

  /** The deadline of the incoming request that the call is made for. */
  protected @Nullable Deadline requestsDeadline(ThreadContext thread) {
    return thread.deadline();
  }

  /** Whether the failure only echoes the application's cancel. */
  protected boolean wasCancelledBy(Throwable failure) {
    return isCancelled();
  }

  protected static @Nullable String joined(List<String> values) {
    return values.isEmpty() ? null : String.join(",", values);
  }

  /** Makes the call on this thread. */
  public final R execute() throws Throwable {
    try {
      return requireNonNull(run(Role.CALL, deadline()));
    } finally {
      invocation = null;
    }
  }

  /** Takes the next step of a call whose attempt is suspended. */
  protected final R resume(Invocation step) throws Throwable {
    invocation = step;
    try {
      return requireNonNull(resume());
    } finally {
      invocation = null;
    }
  }

  /** Starts the call. {@code done} gets the response or the failure, once, on another thread. */
  public final void enqueue(BiConsumer<@Nullable R, @Nullable Throwable> done) {
    try {
      start(deadline(), done);
    } finally {
      invocation = null;
    }
  }

  /** Its client takes the connection from the response, which must therefore be a real one. */
  public final boolean isWebSocket() {
    return header("Sec-WebSocket-Key") != null;
  }

  /** Runs the client's real method. */
  public final @Nullable Object callClient(Object receiver, Object... arguments) throws Throwable {
    Invocation own = isOnCallersStack() ? invocation : null;
    return own != null ? own.proceed(receiver, arguments) : target.invoke(receiver, arguments);
  }

  /** Whether an exception thrown now would reach the application directly. */
  public final boolean isOnCallersStack() {
    return Thread.currentThread().equals(caller) && invocation != null;
  }

  @Override
  protected final Attempt<R> newAttempt(Permit granted) {
    HttpAttempt<R> created = newAttempt(granted, !hasUsedClient);
    hasUsedClient = true;
    return created;
  }

  @Override
  protected final Attempt<R> injectedAttempt(Permit granted, Problem fault) {
    int error = requireNonNull(guard.policy.fault).error;
    return fault.isTimeout() || error == FaultSettings.IO_ERROR || !takesCannedResponses()
        ? super.injectedAttempt(granted, fault)
        : new InjectedStatus<>(this, granted, error, fault);
  }

  /** Otherwise calls that all need a new token could hold every place, and none could fetch it. */
  @Override
  public final boolean borrowsAPlace() {
    return enclosing != null && !isAsynchronous() && enclosing.timed().isInBulkhead();
  }

  @Override
  public final int requestKind() {
    return RequestKind.of(method() + Trail.withoutQuery(path()));
  }

  @Override
  protected final @Nullable Problem objection() {
    return Resends.timeoutRepeatedBy(this);
  }

  @Override
  protected final boolean mayNotNeedTheNetwork() {
    if (guard.policy.fault != null) {
      // An injected fault stands for the whole client, its cache included.
      return false;
    }
    // An interceptor gets its chance only where the call would be rejected at once. It must not
    // wait for a permit there, since it may hold a lock that the calls with the permits need. An
    // asynchronous call would first queue in the client behind those very calls.
    return mayUseCache()
        || (hasInterceptors()
            && (guard.isBreaking() || (!isAsynchronous() && guard.rejectsAtOnce())));
  }

  @Override
  protected final boolean mayRepeatAfterFault() {
    return isIdempotent() && canSendAgain();
  }

  @Override
  protected final @Nullable CompletableFuture<R> handOver(
      @Nullable Attempt<R> last, @Nullable Problem rejected) {
    HttpAttempt<R> sent = last instanceof HttpAttempt ? (HttpAttempt<R>) last : null;
    String reason =
        sent != null
            ? sent.fallbackReason()
            : last != null && isCancelled()
                ? null
                : fallbackReason(requireNonNull(last != null ? last.permit.injected() : rejected));
    if (reason == null || !hasFallback()) {
      return sent == null ? null : sent.handOver();
    }
    if (sent != null) {
      sent.closeUnread();
    }
    guard.count(Count.FALLBACKS);
    Trace trace = trace();
    if (trace != null) {
      TraceNotes.fallback(trace, guard, reason);
    }
    return respond(Canned.fallback(requireNonNull(guard.policy.fallback), reason, method()));
  }

  @Override
  protected final Throwable exceptionFor(Problem problem) {
    switch (problem.reason) {
      case TIMEOUT:
        return asThrown(timeoutException(problem));
      case FAULT:
        return asThrown(new IOException(problem.message()));
      case CANCELLED:
        return asThrown(callersTimeout());
      default:
        return asThrown(Failures.rejection(problem));
    }
  }

  @Override
  protected final Throwable exceptionForFault(Throwable fault) {
    return asThrown(new IOException("seawall: internal fault", fault));
  }

  @Override
  protected final void throwing(Throwable failure) {
    requireNonNull(invocation).deliberate(failure);
  }

  /** Whether the policy says that the server may see this request twice. */
  protected final boolean isIdempotent() {
    return hasListedMethod() || idempotencyKey() != null;
  }

  final boolean hasListedMethod() {
    RetrySettings retry = guard.policy.retry;
    return retry != null && retry.methods.contains(method());
  }

  final @Nullable String idempotencyKey() {
    RetrySettings retry = guard.policy.retry;
    return retry == null || retry.idempotencyHeader == null
        ? null
        : header(retry.idempotencyHeader);
  }

  final boolean hasFallback() {
    FallbackSettings fallback = guard.policy.fallback;
    return fallback != null && fallback.methods.contains(method()) && takesCannedResponses();
  }

  final boolean blocksThisThread() {
    return !isAsynchronous() && Thread.currentThread().equals(caller);
  }

  /** The value of the Seawall-Fallback header, or null if no fallback may answer the problem. */
  private static @Nullable String fallbackReason(Problem problem) {
    return problem.reason == Problem.Reason.CANCELLED
        ? null
        : problem.reason == Problem.Reason.FAULT ? HttpAttempt.IO_ERROR : problem.reason.word;
  }

  private @Nullable Deadline deadline() {
    Deadline deadline = requestsDeadline(requireNonNull(invocation).context());
    return deadline != null && deadline.binds(READS.contains(method())) ? deadline : null;
  }
}
