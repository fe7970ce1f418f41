package io.seawall.jvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.function.LongSupplier;

/**
 * The nanoseconds of CPU that this JVM has used, for each core that it may use. Always 0 outside
 * Linux. JMX would know everywhere, but is too much to load on a request when the CPU is short.
 */
public final class CpuTime implements LongSupplier {
  private static final long TICK_NANOS = MILLISECONDS.toNanos(10);

  // Of the fields after the command's name.
  private static final int USER_TICKS = 11;
  private static final int SYSTEM_TICKS = 12;

  @Override
  public long getAsLong() {
    return Privileged.<Long>get(CpuTime::ticks)
        * TICK_NANOS
        / Runtime.getRuntime().availableProcessors();
  }

  private static long ticks() {
    try (BufferedReader stat =
        new BufferedReader(
            new InputStreamReader(new FileInputStream("/proc/self/stat"), ISO_8859_1))) {
      String line = stat.readLine();
      String[] fields = line.substring(line.lastIndexOf(')') + 2).split(" ", -1);
      return Long.parseLong(fields[USER_TICKS]) + Long.parseLong(fields[SYSTEM_TICKS]);
    } catch (IOException anotherSystem) {
      return 0;
    }
  }
}
