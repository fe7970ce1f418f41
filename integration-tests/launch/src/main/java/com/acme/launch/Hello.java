package com.acme.launch;

import java.io.IOException;

/** Says that it runs, then waits for the end of its input. */
public final class Hello {
  public static void main(String[] arguments) throws IOException {
    System.out.println("main ran");
    System.in.read();
  }
}
