package io.seawall.jvm;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** All the agent's pools. They are separate, so that work which is stuck in one delays no other. */
public final class HelperPools {
  private static final long IDLE_NANOS = SECONDS.toNanos(10);
  private static final List<HelperPool> ALL = new CopyOnWriteArrayList<>();

  /** An abort can run the application's code, such as a body's subscriber, and so get stuck. */
  public static final HelperPool TIMERS = add(new HelperThreads("timer"), 16, 256);

  /** A callback may wait for another call, whose timeout then needs a further thread. */
  public static final HelperPool CALLBACKS =
      add(HelperThreads.forApplication("callback"), 32, 1024);

  /** Runs the calls that OkHttp's dispatcher no longer takes. */
  public static final HelperPool LATE_CALLS = add(HelperThreads.forApplication("call"), 64, 64);

  /** Enough for a whole pool that waits on one lock. Closing its sockets ends such a cancel. */
  public static final HelperPool CANCELS = add(new HelperThreads("jdbc-cancel"), 128, 128);

  // Where no socket is known these can block for good, and must then hold up no others.
  public static final HelperPool SOCKETLESS_CANCELS = add(new HelperThreads("jdbc-cancel"), 16, 16);
  public static final HelperPool ABORTS = add(new HelperThreads("jdbc-abort"), 8, 8);

  private HelperPools() {}

  /** A further pool, for the life of the JVM, that runs one task at a time. */
  public static HelperPool single(String purpose) {
    return add(new HelperThreads(purpose), 1, 1);
  }

  /** Starts the threads that any pool is missing, and returns whether it did. */
  public static boolean tend() {
    boolean started = false;
    for (int i = 0; i < ALL.size(); i++) {
      started |= ALL.get(i).tend();
    }
    return started;
  }

  private static HelperPool add(HelperThreads threads, int usual, int most) {
    HelperPool pool = new HelperPool(threads, usual, most, IDLE_NANOS);
    ALL.add(pool);
    return pool;
  }
}
