package io.seawall.monitor.report.yaml;

import io.seawall.monitor.report.WaitingCalls;
import java.util.List;

/** Reads the items of a report's {@code waiting-calls}. */
final class WaitingReader {
  /** A hundred times what an agent writes. The oldest come first, and any more are skipped. */
  private static final int MOST_GROUPS = 10_000;

  private WaitingReader() {}

  static void readOne(Fields fields, List<WaitingCalls> groups) {
    WaitingCalls calls = new WaitingCalls();
    fields.mapping("waiting-calls", key -> readField(fields, calls, key));
    if (groups.size() < MOST_GROUPS) {
      groups.add(calls);
    }
  }

  private static void readField(Fields fields, WaitingCalls calls, String key) {
    switch (key) {
      case "destination":
        calls.destination = fields.text(key);
        break;
      case "phase":
        calls.phase = fields.text(key);
        break;
      case "class":
        calls.caller = fields.text(key);
        break;
      case "calls":
        calls.count = fields.number(key);
        break;
      case "blocked-threads":
        calls.threadCount = fields.number(key);
        break;
      case "threads":
        fields.texts(key, calls.threads);
        break;
      case "oldest-ms":
        calls.oldestMillis = fields.number(key);
        break;
      default:
        fields.skip();
    }
  }
}
