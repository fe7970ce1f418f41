package io.seawall.it.jdbc;

import java.util.List;

/** How one step ended in the application. The last three are null if it returned normally. */
record Outcome(long millis, boolean interrupted, String type, String sqlState, String message) {
  static Outcome parse(List<String> fields) {
    long millis = Long.parseLong(fields.get(0));
    boolean interrupted = Boolean.parseBoolean(fields.get(1));
    return fields.size() == 2
        ? new Outcome(millis, interrupted, null, null, null)
        : new Outcome(millis, interrupted, fields.get(2), fields.get(3), fields.get(4));
  }

  boolean succeeded() {
    return type == null;
  }

  boolean threw(Class<?> expected) {
    try {
      return !succeeded() && expected.isAssignableFrom(Class.forName(type));
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  boolean timedOutBySeawall() {
    return !succeeded() && message.startsWith("seawall: timeout");
  }

  @Override
  public String toString() {
    String end = succeeded() ? "returned" : "threw %s [%s] %s".formatted(type, sqlState, message);
    return end + " after " + millis + " ms";
  }
}
