package com.example.probe;

import java.util.Collections;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs the probe on three virtual threads at once. */
public final class OnVirtualThreads {
  private OnVirtualThreads() {}

  public static void main(String[] arguments) throws Exception {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    threads.invokeAll(Collections.nCopies(3, Executors.callable(() -> Probe.main(arguments))));
    System.exit(0);
  }
}
