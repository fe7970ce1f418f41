package io.seawall.lifecycle;

import io.seawall.jvm.Privileged;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Collections;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;

/** A fraction that differs between machines. It comes from their addresses, so it needs no DNS. */
final class MachineOffset implements DoubleSupplier {
  private volatile double offset = -1;

  @Override
  public double getAsDouble() {
    if (offset < 0) {
      offset = new SplittableRandom(Privileged.<Integer>get(MachineOffset::seed)).nextDouble();
    }
    return offset;
  }

  private static int seed() {
    try {
      return Collections.list(NetworkInterface.getNetworkInterfaces()).hashCode();
    } catch (SocketException noNetwork) {
      return 0;
    }
  }
}
