package io.seawall.lifecycle;

import io.seawall.guard.Environment;
import io.seawall.guard.Wait;
import io.seawall.guard.Witness;
import io.seawall.guard.route.Routes;
import io.seawall.guard.route.Rules;
import io.seawall.inbound.ServerWatch;
import io.seawall.jvm.ThisJvm;
import io.seawall.jvm.log.Log;
import io.seawall.monitor.measure.Meters;
import io.seawall.monitor.measure.WaitingCallers;
import io.seawall.monitor.report.CallPolicy;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.monitor.report.WaitingList;
import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The policy file in force in this JVM, and all that follows from it. */
public final class Deployment {
  public final Routes routes;

  volatile Revision inForce;

  private final LongSupplier clock;
  private final ServerWatch servers;
  private final OptionalHooks hooks;
  private @Nullable FleetKeeper fleetKeeper;
  private @Nullable Meters meters;
  private @Nullable ThisJvm jvm;
  private @Nullable WaitingCallers waitingCallers;
  private @Nullable InboundPolicy drillsInbound;
  private boolean showsOutputs;
  private boolean publishesSummaries;
  private boolean fileIsValid = true;
  private long reloads;
  private long failedReloads;

  Deployment(
      Revision first,
      Environment environment,
      LongSupplier clock,
      ServerWatch servers,
      OptionalHooks hooks) {
    this.servers = servers;
    this.hooks = hooks;
    this.clock = clock;
    inForce = first;
    joinFleetIfAsked(first.content, environment);
    routes = new Routes(rulesOf(first.content), environment);
  }

  public synchronized void start() {
    // A pipe can be read only once.
    if (inForce.file.isFile()) {
      new PolicyWatcher(this).start();
    }
    servers.start();
    prepareHooks();
    startOutputsIfAsked();
  }

  synchronized void reload(Revision next) {
    joinFleetIfAsked(next.content, routes.environment);
    routes.apply(rulesOf(next.content));
    inForce = next;
    next.directTheLog();
    fileIsValid = true;
    reloads++;
    if (meters != null) {
      meters.reloaded(next.content);
    }
    prepareHooks();
    startOutputsIfAsked();
  }

  synchronized void reloadFailed() {
    fileIsValid = false;
    failedReloads++;
  }

  /** Guards keep their state, since neither their policies nor their meters change. */
  synchronized void beginDrill(Witness witness, InboundPolicy anyRequest)
      throws UnmodifiableClassException {
    drillsInbound = anyRequest;
    routes.apply(rulesOf(inForce.content));
    hooks.stallSockets(true);
    routes.environment.witness = witness;
  }

  synchronized void endDrill() throws UnmodifiableClassException {
    routes.environment.witness = null;
    drillsInbound = null;
    routes.apply(rulesOf(inForce.content));
    hooks.stallSockets(false);
  }

  synchronized boolean hasSeenACall() {
    return meters().hasSeenACall();
  }

  /** The calls that wait now, the oldest first. It reads no stack, so it may be asked often. */
  public List<Wait> waits() {
    return routes.environment.waiters.at(clock.getAsLong());
  }

  /** Groups them, with their callers. */
  public WaitingList list(List<Wait> waits) {
    return waitingCallers().list(waits);
  }

  private synchronized WaitingCallers waitingCallers() {
    if (waitingCallers == null) {
      waitingCallers = new WaitingCallers(clock);
    }
    return waitingCallers;
  }

  Report report() {
    Report report = figures();
    report.waiting.addAll(list(waits()).groups());
    return report;
  }

  /** The report without the waiting calls, for those who would not show them. */
  synchronized Report figures() {
    PolicyFile file = inForce.content;
    Report report = new Report();
    report.agentVersion = String.valueOf(getClass().getPackage().getImplementationVersion());
    jvm = jvm != null ? jvm : new ThisJvm();
    report.host = jvm.host;
    report.writersPid = jvm.pid;
    report.jvmId = jvm.id;
    if (fleetKeeper != null && file.fleet != null) {
      report.fleetName = file.fleet.name;
      report.fleetConnected = fleetKeeper.fleet.isLeasing();
      report.fleetReplicas = fleetKeeper.fleet.replicas();
    }
    report.policyFile = inForce.file.getPath();
    report.checksum = inForce.checksum();
    report.fileIsValid = fileIsValid;
    report.reloads = reloads;
    report.failedReloads = failedReloads;
    report.mode = file.mode.word();
    report.reportFile = file.outputs.report == null ? "" : file.outputs.report;
    report.keptSettings.addAll(file.asWritten);
    for (Policy policy : file.policies) {
      if (!policy.match.calls.isEmpty() && policy.mode != Mode.OFF) {
        report.callPolicies.add(CallPolicy.of(policy));
      }
    }
    report.unprotected.addAll(Log.allUnprotected());
    meters().describe(report, file, routes.guards());
    hooks.describe(report, file);
    return report;
  }

  /** The part of a report that is cheap enough to be read all the time. */
  synchronized List<Traffic> traffic() {
    return meters().traffic(routes.guards());
  }

  private Rules rulesOf(PolicyFile file) {
    boolean measures = file.outputs.any() && file.mode != Mode.OFF;
    return new Rules(file.policies, file.inbound, measures ? meters() : null, drillsInbound);
  }

  private Meters meters() {
    if (meters == null) {
      meters = new Meters(clock);
    }
    return meters;
  }

  private void joinFleetIfAsked(PolicyFile file, Environment environment) {
    if (fleetKeeper == null && file.fleet != null) {
      fleetKeeper = FleetKeeper.startFor(environment, new Assembly.Randomness());
    }
    if (fleetKeeper != null) {
      fleetKeeper.follow(file);
    }
  }

  private void prepareHooks() {
    if (routes.hasInboundRoutes()) {
      servers.inboundIsWanted();
    }
    hooks.fit(inForce.content, routes);
  }

  private void startOutputsIfAsked() {
    if (!showsOutputs && inForce.content.outputs.any()) {
      showsOutputs = true;
      ReportKeeper.startFor(this);
      Endpoints.startFor(this);
    }
    if (!publishesSummaries && inForce.content.fleet != null) {
      publishesSummaries = true;
      SummaryPublisher.startFor(this);
    }
  }
}
