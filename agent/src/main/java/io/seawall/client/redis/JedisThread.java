package io.seawall.client.redis;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.call.ThreadContext;
import io.seawall.client.Interrupter;
import io.seawall.guard.Watchdog;
import io.seawall.instrument.hook.Action;
import org.jspecify.annotations.Nullable;

/** What a pool's method means for the connects and commands that the pool makes inside it. */
public final class JedisThread {
  /** How long a caller that has just timed out may be kept to connect for others. */
  private static final long AFTERMATH_NANOS = MILLISECONDS.toNanos(100);

  /** How long after its timeout a caller may take to give its connection back. */
  private static final long RECENT_NANOS = MILLISECONDS.toNanos(1000);

  private static final ThreadContext.Key<JedisThread> KEY =
      new ThreadContext.Key<JedisThread>() {
        @Override
        protected JedisThread create(ThreadContext context) {
          return new JedisThread();
        }
      };

  /** What ends its wait for a pool, while it borrows. */
  public @Nullable Interrupter poolsInterrupter;

  private boolean inPool;
  private long limit = NONE;
  private boolean isFirm;
  private @Nullable Watchdog timedOutOn;
  private long timedOutAt;
  private int timeouts;
  private int ioErrors;
  private long waitedForPool;

  private JedisThread() {}

  public static JedisThread of(ThreadContext context) {
    return context.get(KEY);
  }

  /**
   * Runs a pool's method, in which no wait may last beyond {@code end}, unless that is NONE. An end
   * that is not {@code firm} holds only in an outage. At other times a connect that is merely slow,
   * with its classes to load and several round trips, must not fail.
   */
  public @Nullable Object inPool(Action method, long end, boolean firm) throws Throwable {
    boolean wasInPool = inPool;
    boolean wasFirm = isFirm;
    long outerLimit = limit;
    inPool = true;
    isFirm = firm;
    limit = end;
    try {
      return method.proceed();
    } finally {
      inPool = wasInPool;
      isFirm = wasFirm;
      limit = outerLimit;
    }
  }

  public void borrowed(long waitedNanos) {
    waitedForPool = waitedNanos;
  }

  /** How long its last borrowing took. Given once. */
  public long takeWaitForPool() {
    long waited = waitedForPool;
    waitedForPool = 0;
    return waited;
  }

  public boolean isInPool() {
    return inPool;
  }

  /** What the pool's method has left, or {@code NONE}. */
  public long nanosLeft(Watchdog watchdog, boolean inOutage) {
    return limit == NONE || !(isFirm || inOutage) ? NONE : Math.max(0, limit - watchdog.now());
  }

  public void timedOut(Watchdog watchdog) {
    timeouts++;
    timedOutOn = watchdog;
    timedOutAt = watchdog.now();
  }

  public void hadAnIoError() {
    ioErrors++;
  }

  /** Those of its connects and commands that have been counted as a failure or a timeout. */
  public int failures() {
    return ioErrors + timeouts;
  }

  public int timeouts() {
    return timeouts;
  }

  /**
   * When to stop working for a pool after a timeout, or {@code NONE} if there has just been none.
   */
  public long endOfAftermath() {
    long now = timedOutOn == null ? 0 : timedOutOn.now();
    return timedOutOn != null && now - timedOutAt < RECENT_NANOS ? now + AFTERMATH_NANOS : NONE;
  }
}
