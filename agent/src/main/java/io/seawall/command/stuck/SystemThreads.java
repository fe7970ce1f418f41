package io.seawall.command.stuck;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.seawall.monitor.report.WaitingCalls;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Linux says of a process's threads at one moment. Reading it does not disturb them. */
final class SystemThreads {
  /** Also where the system does not say, as under Yama without CAP_SYS_PTRACE. */
  static final int NO_DESCRIPTOR = -1;

  static final int RUNNING = -2;

  private static final Pattern LAST_RUN = Pattern.compile("se\\.exec_start\\s*:\\s*(\\d+)");
  private static final int PROCESSOR_AFTER_NAME = 36;
  private static final long LARGEST_DESCRIPTOR = 1 << 24;

  private final Path process;
  private final Map<Long, String[]> systemCalls = new HashMap<>();

  /** By processor, since each has a clock of its own, which leaves out stolen time. */
  private final Map<String, Long> latestRun = new HashMap<>();

  SystemThreads(Path process) {
    this.process = process;
    for (File thread : threadsOf(process)) {
      systemCalls.put(
          Long.parseLong(thread.getName()), read(thread, "syscall").trim().split(" ", -1));
    }
  }

  /** The one on which the thread was blocked, provided that its stack shows it at a socket. */
  int descriptorOf(long thread) {
    String[] call = systemCalls.getOrDefault(thread, new String[] {""});
    if (call.length < 4) {
      return call[0].equals("running") ? RUNNING : NO_DESCRIPTOR;
    }
    // The calls' numbers differ between processors. All but poll take the descriptor first.
    long first = Long.parseUnsignedLong(call[1].substring(2), 16);
    if (first >= 0 && first < LARGEST_DESCRIPTOR) {
      return (int) first;
    }
    return call[2].equals("0x1") ? polledAt(first) : NO_DESCRIPTOR;
  }

  /** A wait with a time limit is a poll, whose descriptor lies in the thread's memory. */
  private int polledAt(long address) {
    try (RandomAccessFile memory = new RandomAccessFile(process.resolve("mem").toFile(), "r")) {
      byte[] descriptor = new byte[Integer.BYTES];
      memory.seek(address);
      memory.readFully(descriptor);
      return ByteBuffer.wrap(descriptor).order(ByteOrder.nativeOrder()).getInt();
    } catch (IOException notAllowed) {
      return NO_DESCRIPTOR;
    }
  }

  /** The least that the thread has slept: until another last ran on its processor. */
  long millisAsleep(long id) {
    if (latestRun.isEmpty()) {
      for (Path each : new Path[] {process, Paths.get("/proc/self")}) {
        for (File thread : threadsOf(each)) {
          latestRun.merge(processorOf(thread), lastRunOf(thread), Math::max);
        }
      }
    }
    File thread = process.resolve("task/" + id).toFile();
    String processor = processorOf(thread);
    long lastRun = lastRunOf(thread);
    long millis = latestRun.getOrDefault(processor, 0L) - lastRun;
    return lastRun > 0 && millis > 0 && processor.equals(processorOf(thread))
        ? millis
        : WaitingCalls.UNKNOWN_AGE;
  }

  private static long lastRunOf(File thread) {
    String schedule = read(thread, "sched");
    // The first line has the thread's name.
    Matcher millis = LAST_RUN.matcher(schedule.substring(schedule.lastIndexOf("---") + 1));
    return millis.find() ? Long.parseLong(millis.group(1)) : 0;
  }

  private static String processorOf(File thread) {
    String stat = read(thread, "stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).trim().split(" ", -1);
    return fields.length > PROCESSOR_AFTER_NAME ? fields[PROCESSOR_AFTER_NAME] : "";
  }

  private static File[] threadsOf(Path process) {
    File[] threads = process.resolve("task").toFile().listFiles();
    return threads == null ? new File[0] : threads;
  }

  private static String read(File thread, String name) {
    try {
      return new String(Files.readAllBytes(thread.toPath().resolve(name)), ISO_8859_1);
    } catch (IOException endedOrNotAllowed) {
      return "";
    }
  }
}
