package io.seawall.client.grpc.adapter;

import static java.util.Objects.requireNonNull;

import io.grpc.Attributes;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.Status;
import io.seawall.call.Attempt;
import io.seawall.call.Call;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.RequestKind;
import io.seawall.jvm.log.Log;
import io.seawall.policy.settings.FaultSettings;
import io.seawall.policy.settings.GrpcCodes;
import org.jspecify.annotations.Nullable;

/** One unary call. Headers and the message go straight to its listener, and this closes it. */
final class GrpcCall<Q, A> extends Call<Ending> implements Context.CancellationListener {
  final Rpc<Q, A> rpc;
  final Steps steps;

  /** Whether the policy singles out its method for retries. */
  final boolean repeatable;

  private final @Nullable Deadline deadline;
  private final boolean mayRetry;

  /** The thread of a blocking stub, which waits outside the engine. */
  private volatile @Nullable Thread stubsThread;

  @SuppressWarnings("NullAway.Init")
  private ClientCall.Listener<A> listener;

  @SuppressWarnings("NullAway.Init")
  private Metadata headers;

  private volatile boolean wasHeld;
  private volatile boolean over;
  private volatile Status withdrawal = Status.CANCELLED;

  /** The latest attempt with a real call, which may yet call back. */
  private volatile @Nullable GrpcAttempt<A> latest;

  private volatile @Nullable ClientCall<Object, A> real;

  /** Whether a real call has the listener itself, so that the engine has no more say. */
  private volatile boolean unguarded;

  GrpcCall(Guard guard, Rpc<Q, A> rpc, @Nullable Deadline deadline, boolean repeatable) {
    super(guard);
    this.rpc = rpc;
    this.repeatable = repeatable;
    this.deadline = deadline;
    mayRetry = repeatable && guard.mayRetry();
    steps = new Steps(mayRetry);
  }

  ClientCall<Q, A> face() {
    return new GuardedClientCall<>(this);
  }

  void begin(ClientCall.Listener<A> listener, Metadata headers) {
    this.listener = listener;
    this.headers = headers;
    stubsThread = rpc.blocks() ? Thread.currentThread() : null;
    try {
      start(deadline, (ok, failure) -> finish(failure == null ? ok : (Ending) failure));
    } catch (RuntimeException | LinkageError fault) {
      if (real != null) {
        throw fault;
      }
      Log.fault("a gRPC call ran unprotected", fault);
      forget();
      sendUnguarded(rpc.options);
    }
  }

  @Override
  public @Nullable Thread blockedThread() {
    Thread waiting = stubsThread;
    return waiting != null ? waiting : super.blockedThread();
  }

  ClientCall.Listener<A> listener() {
    return listener;
  }

  /** Fixed by the time that {@link #begin} returns. */
  boolean sendsBytes() {
    return mayRetry || wasHeld;
  }

  /** Whether the engine has left the thread that started it. */
  boolean wasHeld() {
    return wasHeld;
  }

  Attributes attributes() {
    ClientCall<?, ?> sent = real;
    return sent == null ? Attributes.EMPTY : sent.getAttributes();
  }

  /** Starts the real call of an attempt. Returns null if the call no longer needs the engine. */
  @Nullable ClientCall<Object, A> send(GrpcAttempt<A> attempt, CallOptions options) {
    if (!wasHeld) {
      return startReal(attempt, attempt.listener, options);
    }
    // A shutdown waits here, or the channel would refuse a call that was granted just before.
    synchronized (this) {
      return unguarded || over ? null : startReal(attempt, attempt.listener, options);
    }
  }

  /** The channel is about to shut down. Without the agent it would have had this call by now. */
  void stopWaiting() {
    if (!sendUnguarded(rpc.optionsWithin(guard.policy.timeout.oneAttemptNanos))) {
      GrpcAttempt<A> before = latest;
      Ending failure = before == null ? null : before.ending();
      if (failure != null) {
        withdrawAs(failure.status);
      }
    }
  }

  /** Ends a wait or a backoff with this status, and allows no further attempt. */
  void withdrawAs(Status status) {
    withdrawal = status;
    withdraw();
  }

  /** Ends it with this status, wherever it is. */
  void abandon(Status status) {
    withdrawAs(status);
    steps.take(
        sent -> {
          steps.leave(sent);
          sent.cancel(status.getDescription(), status.getCause());
        });
  }

  /** A real call sees to its context itself, so this is for the time between them. */
  @Override
  public void cancelled(Context context) {
    withdrawAs(Contexts.statusFromCancelled(context));
  }

  @Override
  protected void leavesClient() {
    if (!wasHeld) {
      wasHeld = true;
      rpc.state.held.add(this);
      rpc.callbacks.context.addListener(this, Runnable::run);
    }
  }

  @Override
  protected Attempt<Ending> newAttempt(Permit granted) {
    return new GrpcAttempt<>(this, granted, null);
  }

  @Override
  protected Attempt<Ending> injectedAttempt(Permit granted, Problem fault) {
    FaultSettings settings = requireNonNull(guard.policy.fault);
    if (fault.isTimeout() || settings.error == FaultSettings.IO_ERROR) {
      return super.injectedAttempt(granted, fault);
    }
    Status answer = Status.fromCodeValue(GrpcCodes.codeOf(settings.error));
    return new GrpcAttempt<>(this, granted, answer.withDescription(fault.message()));
  }

  @Override
  protected boolean mayRepeatAfterFault() {
    return repeatable;
  }

  @Override
  protected long callersTimeLeft() {
    return rpc.callersNanos();
  }

  @Override
  public long ownDeadlineNanos() {
    return rpc.callersNanos();
  }

  @Override
  public int requestKind() {
    return RequestKind.of(rpc.method.getFullMethodName());
  }

  @Override
  protected Throwable exceptionFor(Problem problem) {
    return Ending.of(problem);
  }

  @Override
  protected Throwable cancellation() {
    return new Ending(withdrawal);
  }

  @Override
  protected Throwable interruption(InterruptedException interrupt) {
    return new Ending(Status.CANCELLED.withCause(interrupt));
  }

  @Override
  protected Throwable exceptionForFault(Throwable fault) {
    return new Ending(Status.INTERNAL.withDescription("seawall: internal fault").withCause(fault));
  }

  private ClientCall<Object, A> startReal(
      @Nullable GrpcAttempt<A> attempt, ClientCall.Listener<A> with, CallOptions options) {
    ClientCall<Object, A> next = rpc.newCall(options, sendsBytes());
    steps.turnTo(next);
    real = next;
    latest = attempt;
    next.start(with, mayRetry ? copyOf(headers) : headers);
    return next;
  }

  /** Returns false if it has been sent already, or has ended. */
  private boolean sendUnguarded(CallOptions options) {
    ClientCall<Object, A> sent;
    synchronized (this) {
      if (real != null || over || isCancelled()) {
        return false;
      }
      unguarded = true;
      sent = startReal(null, listener, options);
    }
    withdraw();
    steps.catchUp(sent);
    return true;
  }

  private void finish(@Nullable Ending ending) {
    stubsThread = null;
    if (wasHeld) {
      synchronized (this) {
        over = true;
      }
      forget();
    }
    GrpcAttempt<A> last = latest;
    if (last != null) {
      last.closeListener(requireNonNull(ending));
    } else if (!unguarded) {
      rpc.callbacks.close(listener, requireNonNull(ending));
    }
  }

  private void forget() {
    rpc.state.held.remove(this);
    rpc.callbacks.context.removeListener(this);
  }

  /** gRPC and credentials add to the headers that they are given. */
  private static Metadata copyOf(Metadata headers) {
    Metadata copy = new Metadata();
    copy.merge(headers);
    return copy;
  }
}
