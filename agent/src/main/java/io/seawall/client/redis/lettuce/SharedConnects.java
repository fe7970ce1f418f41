package io.seawall.client.redis.lettuce;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.client.Causes;
import io.seawall.client.NamedField;
import io.seawall.client.WeakIdentityMap;
import io.seawall.client.redis.SpringThread;
import io.seawall.instrument.hook.Invocation;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Spring Data opens its shared connection under a lock, on the first thread that needs it. In an
 * outage each waiter would take a timeout in turn, so they get the failure that they waited for.
 */
final class SharedConnects {
  /** The lock is unfair, and a newcomer that took it first would keep the waiters in. */
  private static final long HEAD_START_NANOS = MILLISECONDS.toNanos(50);

  private static final class Failure {
    final RuntimeException thrown;
    final int number;
    final long at = System.nanoTime();

    Failure(RuntimeException thrown, int number) {
      this.number = number;
      this.thrown = thrown;
    }
  }

  private final NamedField factoryOfShared = new NamedField("this$0");
  private final AtomicInteger failures = new AtomicInteger();
  private final WeakIdentityMap<Object, Failure> byFactory = new WeakIdentityMap<>();

  /** The thread is about to take the factory's lock. */
  void asking(Invocation invocation) {
    Failure last = byFactory.get(invocation.receiver());
    SpringThread.of(invocation.context()).failuresBeforeAsking = failures.get();
    if (last != null) {
      LockSupport.parkNanos(last.at + HEAD_START_NANOS - System.nanoTime());
    }
  }

  /** The thread holds the lock. */
  @Nullable Object connect(Invocation invocation) throws Throwable {
    Object factory = factoryOfShared.of(invocation.receiver());
    if (factory == null) {
      return invocation.proceed();
    }
    SpringThread thread = SpringThread.of(invocation.context());
    int failuresBefore = thread.failuresBeforeAsking;
    thread.failuresBeforeAsking = Integer.MAX_VALUE;
    Failure last = byFactory.get(factory);
    if (last != null && last.number > failuresBefore) {
      throw invocation.deliberate(last.thrown);
    }
    try {
      Object connection = invocation.proceed();
      byFactory.remove(factory);
      return connection;
    } catch (RuntimeException failure) {
      if (isOurTimeout(failure)) {
        byFactory.put(factory, new Failure(failure, failures.incrementAndGet()));
      }
      throw failure;
    }
  }

  /** A cluster quotes the failures of its seeds in a message of its own. */
  private static boolean isOurTimeout(Throwable failure) {
    return Causes.of(failure).stream()
        .anyMatch(cause -> String.valueOf(cause.getMessage()).contains("seawall: timeout"));
  }
}
