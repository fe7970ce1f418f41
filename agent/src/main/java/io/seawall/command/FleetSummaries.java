package io.seawall.command;

import io.seawall.fleet.SummaryStore;
import io.seawall.monitor.report.yaml.ReportReader;
import io.seawall.monitor.report.yaml.Summaries;
import io.seawall.monitor.status.Overview;
import io.seawall.monitor.status.Replicas;
import io.seawall.policy.settings.FleetSettings;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.List;

/** Reads the summaries that the replicas of a policy file's fleet have published. */
final class FleetSummaries implements Closeable {
  private final SummaryStore store;
  private boolean hasBeenRead;

  FleetSummaries(File policyFile) throws IOException, InvalidPolicyException {
    FleetSettings fleet = PolicyReader.read(policyFile).fleet;
    if (fleet == null) {
      throw new IOException(
          policyFile
              + ": the file has no key 'fleet', so it names no Redis; status can also merge the replicas' reports");
    }
    store = new SummaryStore(fleet);
  }

  /** Once it has begun, a watch outlives an outage of Redis or of all replicas. */
  Overview now() throws IOException {
    Replicas replicas = Replicas.fromRedis(store.fleet.name);
    try {
      readInto(replicas);
    } catch (IOException e) {
      if (!hasBeenRead) {
        throw e;
      }
      replicas.addProblem(String.valueOf(e.getMessage()));
    }
    hasBeenRead = true;
    return replicas.overview();
  }

  private void readInto(Replicas replicas) throws IOException {
    List<SummaryStore.Entry> entries = entries();
    String fleet = "the fleet '" + store.fleet.name + "' in Redis at " + store;
    if (entries.isEmpty()) {
      throw new IOException(
          "there is no replica of " + fleet + "; each shows up within 5 s of its start");
    }
    if (entries.size() == SummaryStore.MOST_REPLICAS) {
      replicas.addProblem("No more than " + entries.size() + " replicas are read.");
    }
    String damaged = "";
    for (SummaryStore.Entry entry : entries) {
      String id = String.format("%.32s", entry.id);
      try {
        replicas.addSummary(ReportReader.parse(entry.text), id, entry.ageSeconds);
      } catch (IOException e) {
        damaged = "the summary of replica " + id + " is damaged or of another format";
        replicas.addProblem("Left out: " + damaged + ".");
      }
    }
    if (replicas.isEmpty()) {
      throw new IOException("nothing can be read of " + fleet + ": " + damaged);
    }
  }

  private List<SummaryStore.Entry> entries() throws IOException {
    try {
      return store.readAll(Summaries.MOST_BYTES);
    } catch (IOException e) {
      throw new IOException("cannot reach Redis at " + store + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
