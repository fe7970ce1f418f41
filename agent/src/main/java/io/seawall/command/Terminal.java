package io.seawall.command;

import java.io.Console;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.NoSuchElementException;
import java.util.Scanner;
import org.jspecify.annotations.Nullable;

/** The terminal that a command runs in. */
final class Terminal {
  private static final String HOME_AND_CLEAR = "\033[H\033[J";

  private Terminal() {}

  /** Null where input or output is not a terminal. */
  @SuppressWarnings("SystemConsoleNull") // Only Java 22 to 24 have a console for a pipe too.
  static @Nullable Console console() {
    Console console = System.console();
    try {
      return console != null && (Boolean) Console.class.getMethod("isTerminal").invoke(console)
          ? console
          : null;
    } catch (ReflectiveOperationException before22) {
      return console;
    }
  }

  /** Replaces what is on the screen with as much as fits, so that the start stays in sight. */
  static String screenOf(String text) throws InterruptedException {
    int[] size = rowsAndColumns();
    StringBuilder screen = new StringBuilder(HOME_AND_CLEAR);
    int rows = 0;
    for (String line : text.split("\n", -1)) {
      rows += 1 + Math.max(0, line.length() - 1) / size[1];
      if (rows >= size[0]) {
        return screen + "...";
      }
      screen.append(line).append('\n');
    }
    return screen.toString();
  }

  private static int[] rowsAndColumns() throws InterruptedException {
    int[] endless = {Integer.MAX_VALUE, Integer.MAX_VALUE};
    try {
      Process stty = new ProcessBuilder("stty", "size").redirectInput(Redirect.INHERIT).start();
      try (Scanner size = new Scanner(stty.getInputStream(), "US-ASCII")) {
        stty.waitFor();
        int[] told = {size.nextInt(), size.nextInt()};
        return told[0] > 0 && told[1] > 0 ? told : endless;
      }
    } catch (IOException | NoSuchElementException noStty) {
      return endless;
    }
  }
}
