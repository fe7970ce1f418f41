package io.seawall.it.support;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Ports for servers that cannot choose their own, or must not get one that was used before. They
 * lie below the range from which the kernel hands out ports, or another socket could take one
 * before its server has started.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int COUNT = 12_000;

  /** Each JVM of tests begins somewhere else. */
  private static final AtomicInteger NEXT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

  private Ports() {}

  public static int free() throws IOException {
    for (int tries = 1; ; tries++) {
      int port = FIRST + NEXT.getAndIncrement() % COUNT;
      // It must not listen: a process that is being forked keeps it open for a moment.
      try (Socket probe = new Socket()) {
        probe.setReuseAddress(true);
        probe.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        return port;
      } catch (BindException taken) {
        if (tries == COUNT) {
          throw taken;
        }
      }
    }
  }
}
