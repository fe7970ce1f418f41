package com.example;

import java.util.concurrent.Semaphore;

/** Stands for a driver or a TLS provider that the agent does not know by name. */
public final class Vendor {
  private Vendor() {}

  public static void await(Semaphore begun, Semaphore answers) {
    begun.release();
    answers.acquireUninterruptibly();
  }
}
