package io.seawall.lifecycle;

import io.seawall.guard.BreakerState;
import io.seawall.guard.Guard;
import io.seawall.guard.Wait;
import io.seawall.jvm.Exchange;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.yaml.ReportWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** What the status command asks of the running agent. */
final class LiveReports {
  private LiveReports() {}

  /**
   * The report, the ids of the threads whose calls it lists, whether calls are counted, and then a
   * line for each breaker that the report lacks.
   */
  static List<String> now(Deployment deployment) throws IOException {
    Report report = deployment.figures();
    List<Wait> waits = deployment.waits();
    report.waiting.addAll(deployment.list(waits).groups());
    StringJoiner threads = new StringJoiner(" ");
    for (Wait wait : waits) {
      if (wait.thread != null) {
        threads.add("" + wait.thread.getId());
      }
    }
    List<String> answer = new ArrayList<>();
    answer.add(ReportWriter.text(report));
    answer.add(threads.toString());
    answer.add(String.valueOf(deployment.inForce.content.outputs.any()));
    for (Guard guard : deployment.routes.guards()) {
      BreakerState state = guard.breakerState();
      if (guard.meter == null && state != null) {
        answer.add(guard.destination + ", " + guard.policy.name + ": " + state.word());
      }
    }
    return answer;
  }

  /** One at once, and another whenever the command asks, so that none piles up. */
  static void watch(Deployment deployment, Exchange exchange) throws IOException {
    do {
      exchange.send(now(deployment));
    } while (exchange.receive(Long.MAX_VALUE) != null);
  }
}
