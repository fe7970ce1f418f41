package io.seawall.guard;

import java.util.concurrent.Executor;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What guards need of the world, so that tests can supply their own. */
public final class Environment {
  public final Watchdog watchdog;
  public final Waiters waiters = new Waiters();

  /** Set before the first call. Without it, no message names a caller. */
  public volatile @Nullable CallerNames callers;

  /** Whether a deadline may also be the time of a named method. */
  public volatile boolean timesMethods;

  /** Set before the first policy whose scope is the fleet comes into force. */
  public volatile @Nullable FleetLimits fleet;

  /** Null unless a drill runs. */
  public volatile @Nullable Witness witness;

  final Executor callbacks;
  final DoubleSupplier random;
  final DoubleSupplier machineOffset;
  final LongSupplier cpuNanos;
  final GuardListener listener;

  /**
   * @param callbacks apart from the watchdog's helpers, so that one that blocks delays no timeout
   * @param random uniform in [0, 1)
   * @param machineOffset in [0, 1), always the same on one machine
   * @param cpuNanos what the JVM has used so far, for each core
   */
  public Environment(
      Watchdog watchdog,
      Executor callbacks,
      DoubleSupplier random,
      DoubleSupplier machineOffset,
      LongSupplier cpuNanos,
      GuardListener listener) {
    this.watchdog = watchdog;
    this.callbacks = callbacks;
    this.random = random;
    this.machineOffset = machineOffset;
    this.cpuNanos = cpuNanos;
    this.listener = listener;
  }
}
