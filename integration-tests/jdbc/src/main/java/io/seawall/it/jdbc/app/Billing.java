package io.seawall.it.jdbc.app;

/** A calling class for policies to name. */
final class Billing {
  interface Work {
    void run() throws Exception;
  }

  private Billing() {}

  static void run(Work work) throws Exception {
    work.run();
  }
}
