package io.seawall.it.inbound.app;

/** Runs a part of a request on a thread that is not the server's. */
final class Elsewhere {
  interface Work {
    void run() throws Exception;
  }

  private Elsewhere() {}

  static Thread start(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (Exception e) {
                throw new IllegalStateException(e);
              }
            });
    thread.start();
    return thread;
  }

  static void await(Work work) {
    try {
      start(work).join();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
