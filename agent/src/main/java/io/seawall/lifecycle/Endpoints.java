package io.seawall.lifecycle;

import io.seawall.jvm.log.Log;
import io.seawall.monitor.publish.MBeans;
import io.seawall.monitor.publish.MetricsServer;
import io.seawall.monitor.publish.PageViews;
import io.seawall.monitor.report.History;
import io.seawall.monitor.report.Traffic;
import io.seawall.policy.Outputs;
import io.seawall.policy.destination.Address;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the metrics port and the MBeans as the policy file asks. Neither starts at once, since an
 * application may still be choosing its network stack, its log manager and its MBean server.
 */
final class Endpoints extends Ticker {
  private static final int MILLIS = 1_000;
  private static final int TICKS_BEFORE_JMX = 5;

  private final Deployment deployment;
  private long ticks;
  private @Nullable MetricsServer server;
  private @Nullable History history;
  private @Nullable Address unavailable;
  private @Nullable MBeans beans;

  private Endpoints(Deployment deployment) {
    super("endpoints", MILLIS);
    this.deployment = deployment;
  }

  static void startFor(Deployment deployment) {
    new Endpoints(deployment).start();
  }

  @Override
  void tick() {
    Outputs outputs = deployment.inForce.content.outputs;
    serveMetrics(outputs.metrics);
    if (history != null) {
      history.tick();
    }
    if (++ticks >= TICKS_BEFORE_JMX || deployment.hasSeenACall()) {
      showBeans(outputs.jmx);
    }
  }

  private void serveMetrics(@Nullable Address address) {
    try {
      if (server != null && !(server.address.equals(address) && server.isOpen())) {
        server.close();
        server = null;
      }
      if (address == null) {
        history = null;
      }
      if (server == null && address != null) {
        server = new MetricsServer(address, deployment::figures, pages());
        unavailable = null;
      }
    } catch (IOException e) {
      if (address != null && !address.equals(unavailable)) {
        Log.warn("cannot serve metrics on " + address + ", and will keep trying: " + e);
      }
      unavailable = address;
    }
  }

  private PageViews pages() {
    if (history == null) {
      // Where a reload brings the port, the meters may hold the calls of days.
      List<Traffic> earlier = ticks == 0 ? Collections.emptyList() : deployment.traffic();
      history = new History(earlier, deployment::traffic, System::nanoTime);
    }
    return new PageViews(
        () -> deployment.inForce.content.outputs.page, deployment::report, history);
  }

  private void showBeans(boolean wanted) {
    if (wanted) {
      beans = beans != null ? beans : new MBeans();
      beans.show(deployment.figures());
    } else if (beans != null) {
      beans.withdraw();
      beans = null;
    }
  }
}
