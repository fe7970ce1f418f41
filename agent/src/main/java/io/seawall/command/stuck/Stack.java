package io.seawall.command.stuck;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One thread of a thread dump. */
public final class Stack {
  /** A virtual thread has no id in the system. */
  static final long VIRTUAL = -1;

  private static final Pattern PLATFORM_HEADER =
      Pattern.compile(
          "\" (?:#(\\d+) )?[^\"]*\\btid=0x\\S+ nid=(0x\\p{XDigit}{1,15}|\\d{1,18})\\b[^\"]*$");
  private static final Pattern FILE_START = Pattern.compile("#(\\d{1,18}) \"");
  private static final Pattern FILE_HEADER_END =
      Pattern.compile("\"( virtual)?( [A-Z_]+ \\d{4}-\\S+)?$");
  private static final Pattern FRAME = Pattern.compile("\\s+(?:at )?([^\\s(]+)\\(.*\\)");
  private static final Pattern HIDDEN = Pattern.compile("/(0x\\p{XDigit}+|\\d+)\\.");

  final String name;
  final long id;
  final long systemId;

  /** Each is a class, a dot and a method. The innermost comes first. */
  final List<String> frames = new ArrayList<>();

  Stack(String name, long id, long systemId) {
    this.name = name;
    this.id = id;
    this.systemId = systemId;
  }

  /** Reads the output of Thread.print, where a name is as it is, with any quote or line break. */
  public static List<Stack> ofPlatformThreads(String dump) {
    List<Stack> stacks = new ArrayList<>();
    StringBuilder name = null;
    Stack current = null;
    for (String line : dump.split("\r?\n", -1)) {
      if (name == null && line.startsWith("\"")) {
        name = new StringBuilder();
        current = null;
      }
      if (name != null) {
        Matcher header = PLATFORM_HEADER.matcher(line);
        if (!header.find()) {
          name.append(line).append('\n');
          continue;
        }
        name.append(line, 0, header.start());
        if (header.group(1) != null && name.length() > 0) {
          current =
              new Stack(
                  name.substring(1), Long.parseLong(header.group(1)), Long.decode(header.group(2)));
          stacks.add(current);
        }
        name = null;
      } else if (line.trim().startsWith("Carrying virtual thread")) {
        current = null;
      } else {
        addFrame(current, line);
      }
    }
    return stacks;
  }

  /** Reads the plain text of Thread.dump_to_file, which alone has the virtual threads. */
  public static List<Stack> ofVirtualThreads(BufferedReader dump) throws IOException {
    List<Stack> stacks = new ArrayList<>();
    StringBuilder name = null;
    long id = 0;
    Stack current = null;
    for (String line = dump.readLine(); line != null; line = dump.readLine()) {
      Matcher start = FILE_START.matcher(line);
      if (name == null && start.lookingAt()) {
        name = new StringBuilder();
        id = Long.parseLong(start.group(1));
        current = null;
        line = line.substring(start.end());
      }
      if (name == null) {
        addFrame(current, line);
        continue;
      }
      Matcher end = FILE_HEADER_END.matcher(line);
      if (!end.find()) {
        name.append(line).append('\n');
        continue;
      }
      name.append(line, 0, end.start());
      if (end.group(1) != null) {
        current = new Stack(name.length() == 0 ? "virtual #" + id : name.toString(), id, VIRTUAL);
        stacks.add(current);
      }
      name = null;
    }
    return stacks;
  }

  private static void addFrame(@Nullable Stack stack, String line) {
    Matcher frame = FRAME.matcher(line);
    if (stack != null && frame.matches()) {
      // A hidden class ends in its address, and a loader and a module may come first.
      String method = HIDDEN.matcher(frame.group(1)).replaceFirst(".");
      if (method.indexOf('.') > 0) {
        stack.frames.add(method.substring(method.lastIndexOf('/') + 1).intern());
      }
    }
  }

  /** The JDK starts such a thread along with the first virtual one, and keeps it. */
  public boolean servesVirtualThreads() {
    return name.startsWith("VirtualThread-") || has("sun.nio.ch.Poller.");
  }

  boolean has(String framePrefix) {
    return frames.stream().anyMatch(frame -> frame.startsWith(framePrefix));
  }

  static String classOf(String frame) {
    return frame.substring(0, Math.max(0, frame.lastIndexOf('.')));
  }
}
