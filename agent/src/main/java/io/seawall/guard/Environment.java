package io.seawall.guard;

import java.util.function.DoubleSupplier;

/** What guards need of the world, so that tests can supply their own. */
public final class Environment {
  public final Watchdog watchdog;
  final DoubleSupplier random;
  final DoubleSupplier machineOffset;
  final GuardListener listener;

  /**
   * @param random uniform in [0, 1)
   * @param machineOffset in [0, 1), always the same on one machine
   */
  public Environment(
      Watchdog watchdog,
      DoubleSupplier random,
      DoubleSupplier machineOffset,
      GuardListener listener) {
    this.watchdog = watchdog;
    this.random = random;
    this.machineOffset = machineOffset;
    this.listener = listener;
  }
}
