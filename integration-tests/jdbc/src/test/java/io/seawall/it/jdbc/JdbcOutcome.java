package io.seawall.it.jdbc;

import io.seawall.it.support.rig.Outcome;
import java.util.List;

/** How one step ended in the application. The last three are null if it returned normally. */
record JdbcOutcome(long millis, boolean interrupted, String type, String sqlState, String message)
    implements Outcome {
  static JdbcOutcome parse(List<String> fields) {
    long millis = Long.parseLong(fields.get(0));
    boolean interrupted = Boolean.parseBoolean(fields.get(1));
    return fields.size() == 2
        ? new JdbcOutcome(millis, interrupted, null, null, null)
        : new JdbcOutcome(millis, interrupted, fields.get(2), fields.get(3), fields.get(4));
  }

  @Override
  public boolean failed() {
    return type != null;
  }

  @Override
  public boolean threw(Class<?> expected) {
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
