package com.example;

/** Puts an application's class on the stack, which no class in the agent's package is. */
public final class Checkout {
  private Checkout() {}

  public static void run(Runnable call) {
    call.run();
  }
}
