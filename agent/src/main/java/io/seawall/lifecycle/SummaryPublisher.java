package io.seawall.lifecycle;

import io.seawall.fleet.SummaryStore;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.yaml.Summaries;
import io.seawall.policy.settings.FleetSettings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this JVM's summary in its fleet's Redis. It has a thread and a connection of its own, so
 * that it never delays the leasing, and it logs no outage, since the leasing does.
 */
final class SummaryPublisher extends Ticker {
  private static final int MILLIS = 1_000;
  private static final int TICKS_BETWEEN = 5;

  private final Deployment deployment;
  private @Nullable Membership membership;

  private SummaryPublisher(Deployment deployment) {
    super("summary", MILLIS);
    this.deployment = deployment;
  }

  static void startFor(Deployment deployment) {
    new SummaryPublisher(deployment).start();
  }

  @Override
  void tick() {
    FleetSettings fleet = deployment.inForce.content.fleet;
    try {
      Membership old = membership;
      if (old != null && (fleet == null || !fleet.sameStoreAs(old.store.fleet))) {
        membership = null;
        old.leave();
      }
      if (fleet != null) {
        membership = membership != null ? membership : new Membership(fleet);
        membership.publishIfDue();
      }
    } catch (IOException outage) {
      // What is in Redis expires, and the next summary replaces this one.
    }
  }

  /** What lasts while the file names one fleet in one store. */
  private final class Membership {
    final SummaryStore store;

    private final Summaries summaries = new Summaries();
    private int ticksLeft = TICKS_BETWEEN;
    private boolean wasConnected;
    private @Nullable String id;

    Membership(FleetSettings fleet) {
      store = new SummaryStore(fleet);
    }

    /** Also as soon as the leasing has connected. */
    void publishIfDue() throws IOException {
      boolean isDue = --ticksLeft <= 0;
      if (!isDue && wasConnected) {
        return;
      }
      Report report = deployment.figures();
      if (isDue || report.fleetConnected) {
        ticksLeft = TICKS_BETWEEN;
        wasConnected = report.fleetConnected;
        id = report.jvmId;
        store.publish(id, summaries.of(report, System.nanoTime()));
      }
    }

    void leave() throws IOException {
      try (SummaryStore last = store) {
        if (id != null) {
          last.withdraw(id);
        }
      }
    }
  }
}
