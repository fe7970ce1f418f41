package io.seawall.it.inbound.app;

import java.io.IOException;

/**
 * What the servers share. Each has the context /app, with a filter and an error page, and /bare,
 * with neither. It listens on a free port, and on a second one that the test chooses.
 */
final class Site {
  static final String HOST = "127.0.0.1";
  static final int SECOND_PORT = Integer.getInteger("second.port");
  static final int WORKERS = Integer.getInteger("workers", 30);
  static final String ERROR_PAGE = "/error-page";

  private Site() {}

  /** Serves until the test goes away. */
  static void announce(int port) throws IOException {
    System.out.println(port);
    while (System.in.read() >= 0) {
      // Nothing is ever sent.
    }
    Runtime.getRuntime().halt(0);
  }
}
