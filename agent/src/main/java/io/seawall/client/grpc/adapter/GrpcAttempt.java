package io.seawall.client.grpc.adapter;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.Deadline;
import io.grpc.Status;
import io.seawall.call.StreamingAttempt;
import io.seawall.client.http.StatusReplies;
import io.seawall.guard.Guard;
import io.seawall.guard.Meter;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.policy.settings.GrpcCodes;
import io.seawall.policy.settings.RetrySettings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One real call. Its timeout is gRPC's deadline. The engine's clock is left with what that cannot
 * express: {@code idle}, a deadline that may yet be lifted, and observe mode.
 */
final class GrpcAttempt<A> extends StreamingAttempt<Ending> {
  /** A server rounds the timeout that it is told, and may report it a moment early. */
  private static final long NEARLY_DUE_NANOS = MILLISECONDS.toNanos(5);

  /** A shorter deadline of a caller's says nothing of the connection, and may have sent nothing. */
  private static final long LEAST_SILENCE_NANOS = MILLISECONDS.toNanos(100);

  final Relay<A> listener;
  private final GrpcCall<?, A> call;
  private final Rpc<?, A> rpc;
  private final Guard guard;
  private final Wire wire;
  private final @Nullable Status injected;

  // Taken at the start, since a deadline that gRPC has been given cannot be lifted.
  private final long firmNanos;
  private final TimeoutKind timeoutKind;

  /** gRPC's deadline, unless there is none or the application's own is shorter. */
  private volatile @Nullable Deadline ownDeadline;

  private volatile @Nullable ClientCall<Object, A> real;
  private volatile boolean aborted;
  private volatile Outcome outcome = Outcome.IGNORED;
  private volatile boolean isTransient;
  private volatile @Nullable Ending ending;

  /** An {@code injected} status stands for the server's answer, and nothing is sent. */
  GrpcAttempt(GrpcCall<?, A> call, Permit permit, @Nullable Status injected) {
    super(call, permit);
    this.call = call;
    this.injected = injected;
    rpc = call.rpc;
    guard = call.guard;
    firmNanos = permit.firmAllowanceNanos();
    timeoutKind =
        firmNanos <= permit.allowanceNanos()
            ? permit.timeoutKind()
            : firmNanos < guard.policy.timeout.attemptNanos
                ? TimeoutKind.TOTAL
                : TimeoutKind.ATTEMPT;
    wire = new Wire(this, rpc.state.silence, guard.written.timeout.idleNanos != NONE);
    listener = new Relay<>(call.listener(), rpc.callbacks, this::closed);
  }

  @Override
  protected long allowanceNanos() {
    long allowance = super.allowanceNanos();
    return guard.enforces() && allowance >= firmNanos ? NONE : allowance;
  }

  @Override
  protected void send() {
    if (injected != null) {
      judgeAnswer(injected);
      failed(new Ending(injected));
      return;
    }
    CallOptions options = rpc.optionsWithin(nanosToDeadline());
    ownDeadline = options == rpc.options ? null : options.getDeadline();
    if (ownDeadline != null && rpc.blocks()) {
      options = options.withExecutor(listener.outlasting(options.getExecutor()));
    }
    ClientCall<Object, A> started;
    try {
      started = call.send(this, options.withStreamTracerFactory(wire));
    } catch (RuntimeException thrown) {
      if (!call.wasHeld()) {
        throw thrown;
      }
      // The caller has gone on, and can hear of it only through its listener.
      listener.neverStarted();
      failed(new Ending(Status.fromThrowable(thrown)));
      return;
    }
    if (started == null) {
      failed(new Ending(Status.CANCELLED));
      return;
    }
    real = started;
    if (aborted) {
      abort(hasTimedOut());
    } else {
      call.steps.catchUp(started);
    }
  }

  @Override
  public WaitPhase phase() {
    return wire.phase();
  }

  /** How it failed, once it has. */
  @Nullable Ending ending() {
    return ending;
  }

  /** An answer that was already on its way to the application counts for more than our clock. */
  void closeListener(Ending decided) {
    listener.close(decided, hasTimedOut());
  }

  @Override
  protected void abort(boolean timedOut) {
    aborted = true;
    ClientCall<Object, A> running = real;
    if (running != null) {
      call.steps.leave(running);
      running.cancel("seawall: " + (timedOut ? "timeout" : "cancelled"), null);
    }
  }

  @Override
  protected Outcome judge(@Nullable Throwable failure) {
    return outcome;
  }

  @Override
  protected boolean judgeTimeout() {
    return true;
  }

  @Override
  protected void noteFailure(Throwable thrown) {
    ending = (Ending) thrown;
    if (hasTimedOut()) {
      noteSilence(permit.timeoutKind() == TimeoutKind.DEADLINE);
    }
  }

  @Override
  protected boolean mayRepeat() {
    return call.repeatable
        && (isTransient || hasTimedOut())
        && retryAfterNanos() >= 0
        && !wire.wasRepeated()
        && !rpc.channel.isShutdown()
        && listener.cutOff();
  }

  @Override
  protected long retryAfterNanos() {
    return requireNonNull(ending).pushbackNanos();
  }

  @Override
  protected Throwable timeoutFailure() {
    return Ending.of(timeout());
  }

  @Override
  protected void discard(Ending unwanted) {}

  /** The real call has ended. This runs on its executor. */
  private void closed(Ending real) {
    noteIfLong();
    Ending told = hasTimedOut() ? real : judged(real);
    if (told.status.isOk()) {
      end(null);
      returned(told);
    } else {
      failed(told);
    }
  }

  /** Tells the guard what the ending means, and returns it as the application is to see it. */
  private Ending judged(Ending real) {
    Status status = real.status;
    boolean late = status.getCode() == Status.Code.DEADLINE_EXCEEDED;
    if (late && isDue()) {
      String ours = timedOut(timeoutKind).message();
      permit.endAsTimedOut(false);
      isTransient = true;
      noteSilence(timeoutKind == TimeoutKind.DEADLINE);
      return new Ending(
          Status.DEADLINE_EXCEEDED
              .withDescription(ours)
              .augmentDescription(status.getDescription()));
    }
    // A handler's own caller often hangs up a moment before the deadline that it sent.
    boolean cut = late || status.getCode() == Status.Code.CANCELLED;
    if ((late && !wire.hasStatus()) || (cut && rpc.callersNanos() < NEARLY_DUE_NANOS)) {
      permit.timed().settleAsCutShort(waitedNanos());
      noteSilence(true);
    } else if (status.isOk() || (wire.hasStatus() && status.getCode() != Status.Code.CANCELLED)) {
      judgeAnswer(status);
    } else if (isNetworkFailure(status) && !rpc.channel.isShutdown()) {
      outcome = Outcome.FAILURE;
      isTransient = true;
    }
    return real;
  }

  private void judgeAnswer(Status answer) {
    int status = GrpcCodes.statusOf(answer.getCode().value());
    permit.answered(StatusReplies.of(status, guard.written));
    RetrySettings retry = guard.policy.retry;
    isTransient = retry != null && retry.statuses.contains(status);
    outcome = Outcome.SUCCESS;
  }

  /** Others that the client makes up are about the call, such as a message that is too large. */
  private static boolean isNetworkFailure(Status status) {
    return status.getCode() == Status.Code.UNAVAILABLE
        || (status.getCode() == Status.Code.UNKNOWN && status.getCause() instanceof IOException);
  }

  /** A replacement resolves the name anew, so a resolver that has yet to answer is left alone. */
  private void noteSilence(boolean byACallersDeadline) {
    if (guard.enforces()
        && !wire.wasHeard()
        && (!byACallersDeadline || waitedNanos() >= LEAST_SILENCE_NANOS)
        && Internals.hasSubchannels(rpc.channel)
        && rpc.state.silence.timedOut(
            guard.watchdog.now(), rpc.channel.getState(false) == ConnectivityState.READY)) {
      Replacement.begin(rpc.channel, guard.destination);
    }
  }

  /** A long poll may always end by the application's deadline, and then has no latency to show. */
  private void noteIfLong() {
    if (guard.meter != null
        && guard.watchdog.now() - permit.start() > Meter.LONG_NANOS
        && !isDue()
        && !hasTimedOut()) {
      guard.meter.stillReading();
    }
  }

  /** By gRPC's clock, which unlike the agent's goes on while the JVM is paused. */
  private boolean isDue() {
    return Rpc.nanosUntil(ownDeadline) < NEARLY_DUE_NANOS;
  }

  /** Leaves out the time past the application's deadline, as in a busy executor's queue. */
  private long waitedNanos() {
    long overdue = Math.min(0, rpc.callersNanos());
    return guard.watchdog.now() - permit.start() + Math.min(0, overdue + NEARLY_DUE_NANOS);
  }

  /** Until the deadline that the server is told, or {@code NONE}, as in observe mode. */
  private long nanosToDeadline() {
    return firmNanos == NONE ? NONE : firmNanos - (guard.watchdog.now() - permit.start());
  }
}
