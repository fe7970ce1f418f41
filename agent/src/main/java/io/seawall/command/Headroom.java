package io.seawall.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a JVM must have to spare before it is attached to. Stuck calls use up threads and files, and
 * HotSpot exits if it cannot start its thread for attaching.
 */
final class Headroom {
  /** More than attaching takes, since the application and this command go on taking too. */
  private static final int SPARE = 10;

  private static final long UNKNOWN = -1;
  private static final Pattern GROUP = Pattern.compile("(?m)^\\d+:(pids|):/(.*)");

  private Headroom() {}

  /** The root is that of the file system. */
  static void require(Path root, long pid) throws IOException {
    Path process = root.resolve("proc/" + pid);
    Path limits = process.resolve("limits");
    if (isNear(list(process.resolve("fd")).length, number(limits, "Max open files"))) {
      throw new IOException(
          "JVM "
              + pid
              + " has run out of files, and cannot answer; raise its limit"
              + how(pid, "nofile"));
    }
    if (Files.exists(process.resolve("root/tmp/.java_pid" + pid))) {
      return; // That thread is running.
    }
    String raise = "JVM " + pid + " has run out of threads, and attaching could end it; raise ";
    long user = number(process.resolve("status"), "Uid:");
    if (user != 0 && isNear(threadsOf(user, root), number(limits, "Max processes"))) {
      throw new IOException(raise + "its limit" + how(pid, "nproc"));
    }
    // A thread's stack takes two mappings.
    long mappings = text(process.resolve("maps")).chars().filter(each -> each == '\n').count();
    if (isNear(mappings, number(root.resolve("proc/sys/vm/max_map_count"), ""))) {
      throw new IOException(raise + "vm.max_map_count");
    }
    for (Matcher line = GROUP.matcher(text(process.resolve("cgroup"))); line.find(); ) {
      Path top = root.resolve("sys/fs/cgroup").resolve(line.group(1));
      for (Path group = top.resolve(line.group(2));
          group != null && group.startsWith(top);
          group = group.getParent()) {
        Path most = group.resolve("pids.max");
        if (isNear(number(group.resolve("pids.current"), ""), number(most, ""))) {
          throw new IOException(raise + most + ", which is systemd's TasksMax");
        }
      }
    }
  }

  private static String how(long pid, String resource) {
    return " with prlimit --pid " + pid + " --" + resource + "=N";
  }

  private static boolean isNear(long used, long limit) {
    return limit != UNKNOWN && used + SPARE > limit;
  }

  private static long threadsOf(long user, Path root) {
    long threads = 0;
    for (File process : list(root.resolve("proc"))) {
      Path status = process.toPath().resolve("status");
      if (process.getName().matches("\\d+") && number(status, "Uid:") == user) {
        threads += Math.max(0, number(status, "Threads:"));
      }
    }
    return threads;
  }

  /** The first after the label. It is unknown also where the file says unlimited. */
  private static long number(Path file, String label) {
    Matcher number = Pattern.compile("(?m)^" + label + "\\s*(\\d{1,18})\\b").matcher(text(file));
    return number.find() ? Long.parseLong(number.group(1)) : UNKNOWN;
  }

  private static File[] list(Path directory) {
    File[] files = directory.toFile().listFiles();
    return files == null ? new File[0] : files;
  }

  private static String text(Path file) {
    try {
      // Through a buffer, since a setting of the kernel gives its value to the first read alone.
      return String.join("\n", Files.readAllLines(file, ISO_8859_1));
    } catch (IOException absentOrEnded) {
      return "";
    }
  }
}
