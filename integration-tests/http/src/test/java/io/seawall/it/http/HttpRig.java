package io.seawall.it.http;

import io.seawall.it.support.WaitingReport;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import io.seawall.it.support.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The applications and servers of one test class. Each client gets one JVM under the class's policy
 * and one without the agent, when first needed. Tests stay apart by having ports of their own, and
 * servers stay open to the end so that no port comes round again with a breaker's history.
 */
final class HttpRig implements AfterAllCallback {
  /** Loads the agent's classes too, on a call that has time for it. */
  private static final String WARM_UP =
      "  - {name: warm-up, match: {path: /warm-up}, timeout: 1m, retry: on, breaker: on, bulkhead: 9}\n";

  private String policy;
  private List<Wire> wires;
  private final Rig<Client, App> guarded = new Rig<>(this::launch, this::warmUp);
  private final Rig<Client, App> alone = new Rig<>(this::launchAlone, this::warmUp);
  private final Queue<FaultServer> servers = new ConcurrentLinkedQueue<>();
  private String[] options = {};
  private final Map<Client, WaitingReport> reports = new ConcurrentHashMap<>();
  private boolean writesReports;

  /** The policies are the items of the file's list. The wires are those to warm up. */
  HttpRig(String policies, Wire... wires) {
    this.policy = "policies:\n" + WARM_UP + policies.indent(2);
    this.wires = wires.length == 0 ? List.of(Wire.HTTP1) : List.of(wires);
  }

  HttpRig withInbound(String inboundPolicy) {
    policy += "inbound: [" + inboundPolicy + "]\n";
    return this;
  }

  /** For applications that cannot make the plain call that warms the others up. */
  HttpRig withoutWarmUp() {
    wires = List.of();
    return this;
  }

  /** Options for each application's JVM. */
  HttpRig withOptions(String... jvmOptions) {
    options = jvmOptions;
    return this;
  }

  HttpRig withReports() {
    writesReports = true;
    return this;
  }

  /** Once the client's application has been used. */
  WaitingReport reportOf(Client client) {
    return reports.get(client);
  }

  FaultServer server(Reply... script) throws IOException {
    return server(Wire.HTTP1, script);
  }

  FaultServer server(Wire wire, Reply... script) throws IOException {
    return keep(FaultServer.start(wire, script));
  }

  /** A server that refuses connects until it is healed. */
  FaultServer refusingServer() throws IOException {
    return keep(FaultServer.refusing(Wire.HTTP1));
  }

  /** A server to which connects hang until it is healed. */
  FaultServer unreachableServer() throws IOException {
    return keep(FaultServer.unreachable(Wire.HTTP1));
  }

  private FaultServer keep(FaultServer server) {
    servers.add(server);
    return server;
  }

  Order get(Caller caller, FaultServer server, String path) {
    return app(caller.client(), true).get(server, path).with("async", caller.async());
  }

  Order alone(Caller caller, FaultServer server, String path) {
    return app(caller.client(), false).get(server, path).with("async", caller.async());
  }

  App app(Client client, boolean withSeawall) {
    return (withSeawall ? guarded : alone).application(client);
  }

  private App launch(Client client) throws IOException {
    if (!writesReports) {
      return new App(client, policy, options);
    }
    WaitingReport report =
        new WaitingReport(Files.createTempDirectory(Path.of("target"), "report"));
    reports.put(client, report);
    return new App(client, report.key() + policy, options);
  }

  private App launchAlone(Client client) throws IOException {
    return new App(client, null, options);
  }

  private void warmUp(Client client, App app) throws IOException {
    for (Wire wire : wires) {
      if (client.family().wires().contains(wire)) {
        Order order = app.get(server(wire), "/warm-up");
        client.family().async().forEach(async -> order.with("async", async).call().isOk());
      }
    }
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    guarded.close();
    alone.close();
    for (FaultServer server : servers) {
      server.close();
    }
    guarded.assertHealthy();
    alone.assertHealthy();
  }
}
