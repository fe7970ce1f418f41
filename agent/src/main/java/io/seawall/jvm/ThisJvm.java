package io.seawall.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What tells this JVM from the other replicas of its service. InetAddress and JMX would give the
 * same, but only after a look-up of the host's name, which can hang.
 */
public final class ThisJvm {
  /** Containers can share both their host's name and their process id. */
  public final String id = String.format("%016x", ThreadLocalRandom.current().nextLong());

  /** Empty where the system does not say. */
  public final String host = Privileged.get(ThisJvm::hostName);

  /** 0 on Java 8 outside Linux. */
  public final long pid = Privileged.<Long>get(ThisJvm::processId);

  private static String hostName() {
    try (BufferedReader name =
        new BufferedReader(
            new InputStreamReader(new FileInputStream("/proc/sys/kernel/hostname"), UTF_8))) {
      return Objects.toString(name.readLine(), "");
    } catch (IOException anotherSystem) {
      return Objects.toString(
          System.getenv(File.separatorChar == '/' ? "HOSTNAME" : "COMPUTERNAME"), "");
    }
  }

  private static long processId() {
    try {
      Class<?> handle = Class.forName("java.lang.ProcessHandle");
      return (Long) handle.getMethod("pid").invoke(handle.getMethod("current").invoke(null));
    } catch (ReflectiveOperationException java8) {
      try {
        return Long.parseLong(new File("/proc/self").getCanonicalFile().getName());
      } catch (IOException | NumberFormatException anotherSystem) {
        return 0;
      }
    }
  }
}
