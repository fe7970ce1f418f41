package io.seawall.call;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Deadline;
import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** An asynchronous call through a client that does only what the test tells it to. */
class FakeCall extends Call<String> {
  final List<FakeAttempt> attempts = new ArrayList<>();
  final List<String> discarded = new ArrayList<>();

  /** What the callback got: a result, or the message of a failure. */
  final List<String> answers = new ArrayList<>();

  long answeredAt = -1;
  boolean idempotent = true;
  boolean hasCache;
  long callersTimeoutMillis = -1;
  int abortsWithoutMemory;
  boolean decidesWithoutMemory;

  private final FakeWorld world;
  private final long started;

  FakeCall(FakeWorld world, Guard guard) {
    super(guard);
    this.world = world;
    started = world.now();
  }

  FakeCall begin() {
    return begin(null);
  }

  FakeCall begin(Deadline deadline) {
    start(
        deadline,
        (result, failure) -> {
          answers.add(failure == null ? result : failure.getMessage());
          answeredAt = millis();
        });
    return this;
  }

  FakeAttempt last() {
    return attempts.get(attempts.size() - 1);
  }

  List<Long> sentAt() {
    return attempts.stream().map(attempt -> attempt.sentAt).toList();
  }

  private long millis() {
    return (world.now() - started) / MS;
  }

  @Override
  protected Attempt<String> newAttempt(Permit granted) {
    return new FakeAttempt(granted);
  }

  @Override
  protected Throwable exceptionFor(Problem problem) {
    return new IOException(problem.text());
  }

  @Override
  protected Throwable interruption(InterruptedException interrupt) {
    return interrupt;
  }

  @Override
  protected Throwable cancellation() {
    return new IOException("cancelled by the application");
  }

  @Override
  protected boolean mayRepeatAfterFault() {
    return idempotent;
  }

  @Override
  protected boolean mayNotNeedTheNetwork() {
    return hasCache;
  }

  @Override
  protected long callersTimeLeft() {
    return callersTimeoutMillis < 0 ? NONE : (callersTimeoutMillis - millis()) * MS;
  }

  final class FakeAttempt extends StreamingAttempt<String> {
    long sentAt = -1;
    long abortedAt = -1;
    boolean queued;

    FakeAttempt(Permit permit) {
      super(FakeCall.this, permit);
    }

    /** The whole answer. */
    void answer(String result) {
      returned(result);
      end(null);
    }

    /** An answer that asks for a retry, as a 503 does. */
    void decline(String result, long retryAfterMillis) {
      reserveRetry(retryAfterMillis * MS);
      returned(result);
    }

    void fail(String message) {
      failed(new IOException(message));
    }

    /** One read of the body that takes this long. Returns false if it timed out. */
    boolean read(long millis) {
      beginWait();
      world.run(millis);
      boolean inTime = endWait();
      received();
      return inTime;
    }

    @Override
    protected void send() {
      sentAt = millis();
      attempts.add(this);
    }

    @Override
    protected boolean isQueued() {
      return queued;
    }

    @Override
    protected void abort(boolean timedOut) {
      if (abortsWithoutMemory-- > 0) {
        throw new OutOfMemoryError();
      }
      abortedAt = millis();
    }

    @Override
    protected void passOnCancel() {}

    @Override
    protected Outcome judge(Throwable failure) {
      return failure == null
          ? Outcome.SUCCESS
          : failure instanceof IOException && !isCancelled() ? Outcome.FAILURE : Outcome.IGNORED;
    }

    @Override
    protected boolean judgeTimeout() {
      return true;
    }

    @Override
    protected void noteFailure(Throwable thrown) {
      if (decidesWithoutMemory) {
        throw new OutOfMemoryError("full");
      }
    }

    @Override
    protected boolean mayRepeat() {
      return idempotent;
    }

    @Override
    protected Throwable timeoutFailure() {
      return exceptionFor(timeout());
    }

    @Override
    protected void discard(String unwanted) {
      discarded.add(unwanted);
    }
  }
}
