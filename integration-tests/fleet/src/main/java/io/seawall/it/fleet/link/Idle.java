package io.seawall.it.fleet.link;

import java.io.IOException;

/** Needs no permission, and ends with its stdin. */
public final class Idle {
  private Idle() {}

  public static void main(String[] arguments) throws IOException {
    System.exit(System.in.read() < 0 ? 0 : 1);
  }
}
