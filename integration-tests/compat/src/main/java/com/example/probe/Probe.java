package com.example.probe;

/**
 * Takes a port and the names of some {@link Way}s. Calls the port in each, and prints the outcome.
 */
public final class Probe {
  private Probe() {}

  public static void main(String[] arguments) {
    for (int i = 1; i < arguments.length; i++) {
      System.out.println(outcome(arguments[i], "127.0.0.1:" + arguments[0]));
    }
  }

  static String outcome(String way, String address) {
    try {
      return way
          + " "
          + Class.forName(Ways.class.getName() + "$" + way)
              .asSubclass(Way.class)
              .getDeclaredConstructor()
              .newInstance()
              .call(address);
    } catch (Exception failure) {
      return way + " " + failure;
    }
  }
}
