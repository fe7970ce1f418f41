package io.seawall.it.grpc.app;

/** A calling class that a policy can name. */
final class Billing {
  private Billing() {}

  static void run(Job job) throws Exception {
    job.run();
  }
}
