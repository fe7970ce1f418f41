package io.seawall.it.support;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

/** Skips a test on a machine that lacks a server or JDK, unless -Dskips=fail forbids skipping. */
public final class Prerequisites {
  private Prerequisites() {}

  public static void require(boolean present, String what, String howToInstall) {
    if (present) {
      return;
    }
    String message = what + " is missing; " + howToInstall;
    if ("fail".equals(System.getProperty("skips"))) {
      fail(message);
    }
    System.err.println("Skipped: " + message);
    abort(message);
  }
}
