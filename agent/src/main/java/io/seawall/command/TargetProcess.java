package io.seawall.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;

/** Attaching begins with SIGQUIT, which would end any process but a JVM that handles it. */
final class TargetProcess {
  private static final int SIGQUIT_BIT = 2;

  private TargetProcess() {}

  static void requireAttachable(long pid) throws IOException {
    Path self = Paths.get("/proc/self");
    if (!Files.exists(self)) {
      String counters = "hsperfdata_" + System.getProperty("user.name");
      require(
          Files.exists(Paths.get(System.getProperty("java.io.tmpdir"), counters, "" + pid)),
          "no JVM of yours has the id " + pid + "; jps lists them");
      return;
    }
    Path process = Paths.get("/proc", "" + pid);
    require(
        Files.exists(process) && status(process, "Tgid").equals("" + pid),
        "no process has the id " + pid + "; jps lists the JVMs");
    require(
        status(process, "Uid").equals(status(self, "Uid")),
        "process "
            + pid
            + " belongs to "
            + Files.getOwner(process).getName()
            + "; run the command as that user");
    try (Stream<String> maps = Files.lines(process.resolve("maps"), ISO_8859_1)) {
      require(
          maps.anyMatch(line -> line.contains("/libjvm.so")),
          "process " + pid + " is not a JVM; jps lists those");
    }
    require(
        !status(process, "State").matches("[Tt].*"),
        "process " + pid + " is stopped, and cannot answer until it is continued");
    require(
        new BigInteger(status(process, "SigCgt"), 16).testBit(SIGQUIT_BIT),
        "that JVM is still starting or runs with -Xrs, and attaching could end it");
    Headroom.require(Paths.get("/"), pid);
  }

  private static String status(Path process, String field) throws IOException {
    for (String line : Files.readAllLines(process.resolve("status"), ISO_8859_1)) {
      if (line.startsWith(field + ":")) {
        return line.substring(field.length() + 1).trim();
      }
    }
    throw new IOException(process + " does not tell its " + field);
  }

  private static void require(boolean holds, String problem) throws IOException {
    if (!holds) {
      throw new IOException(problem);
    }
  }
}
