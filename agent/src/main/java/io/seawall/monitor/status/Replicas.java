package io.seawall.monitor.status;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.seawall.monitor.report.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers the reports of several JVMs for one view. */
public final class Replicas {
  /** Empty where the reports are files. */
  private final String fleet;

  private final Map<String, Replica> byIdentity = new LinkedHashMap<>();
  private final List<String> problems = new ArrayList<>();

  private Replicas(String fleet) {
    this.fleet = fleet;
  }

  public static Replicas fromFiles() {
    return new Replicas("");
  }

  public static Replicas fromRedis(String fleet) {
    return new Replicas(fleet);
  }

  /**
   * Of two reports from one JVM the later counts.
   *
   * @param realPath stands for the JVM where the report is of a release that gave it no id
   */
  public void addFile(Report report, String name, String realPath) {
    byIdentity.merge(
        report.jvmId.isEmpty() ? realPath : report.jvmId,
        new Replica(report, name, Overview.ageInSeconds(report)),
        (first, next) -> next.report.written.compareTo(first.report.written) > 0 ? next : first);
  }

  /** The age is by Redis's clock, since the replicas' may be wrong. */
  public void addSummary(Report summary, String id, long ageSeconds) {
    byIdentity.put(id, new Replica(summary, id, ageSeconds));
  }

  /** Says what could not be read. */
  public void addProblem(String problem) {
    problems.add(problem);
  }

  public boolean isEmpty() {
    return byIdentity.isEmpty();
  }

  public Overview overview() {
    List<Replica> all = new ArrayList<>(byIdentity.values());
    if (all.size() == 1 && fleet.isEmpty() && problems.isEmpty()) {
      return new Overview(all.get(0).report);
    }
    Map<String, Long> namesakes = all.stream().collect(groupingBy(Replica::process, counting()));
    for (Replica each : all) {
      String process = each.process();
      boolean saysEnough = !fleet.isEmpty() && namesakes.getOrDefault(process, 0L) == 1;
      each.name =
          process.isEmpty()
              ? each.source
              : saysEnough ? process : process + " (" + each.source + ")";
    }
    all.sort(Comparator.comparing(each -> each.name));
    return new MergedOverview(fleet, new Totals(all), problems);
  }
}
