package com.example;

/** The caller that the agent finds, since it takes all of {@code io.seawall} for its own. */
public final class Task {
  private Task() {}

  public static void run(Runnable work) {
    work.run();
  }
}
