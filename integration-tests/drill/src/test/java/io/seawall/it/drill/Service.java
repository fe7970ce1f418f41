package io.seawall.it.drill;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.ledger.Ledger;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Drills;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;

/** The ledger in a JVM of its own. */
final class Service implements AutoCloseable {
  final RunningJvm jvm;
  final int port;

  Service(String policy, String... writers) throws Exception {
    this(onTheJdksSockets().policy(policy), writers);
  }

  Service(Jvm ledger, String... writers) throws Exception {
    jvm = ledger.args(writers).start();
    port = Integer.parseInt(jvm.readLine());
  }

  static Jvm ledger() throws IOException {
    return Jvm.of(Ledger.class).withJarsIn(Path.of("target/lib"));
  }

  static Jvm onTheJdksSockets() throws IOException {
    return ledger()
        .options(
            "-Dio.netty.transport.noNative=true",
            "-Dio.grpc.netty.shaded.io.netty.transport.noNative=true");
  }

  Drills.Verdict drill(int server, String length) throws Exception {
    Drills.Verdict verdict = Drills.run(jvm.pid(), server, length);
    String ended = "the drill of 127.0.0.1:" + server + " has ended";
    assertThat(Eventually.gets(ended, jvm::stderr, log -> log.contains(ended)))
        .contains("a drill begins")
        .doesNotContain("internal fault", DatabaseServer.PASSWORD, Drills.TOKEN, "marker-literal");
    return verdict;
  }

  String ask(String order) throws Exception {
    jvm.send(order);
    return jvm.readLine();
  }

  void awaitAWrite() throws Exception {
    String before = ask("count");
    Eventually.holds("a write succeeds", () -> !ask("count").equals(before));
  }

  /** In seconds, as the application itself sees it. */
  double recoveryFromARealStall(FaultProxy proxy, long millis) throws Exception {
    proxy.stall();
    Thread.sleep(millis);
    proxy.heal();
    long healed = System.currentTimeMillis();
    Eventually.patiently(
        "it has been well for two seconds",
        () -> {
          long since = Long.parseLong(ask("well-since"));
          return since > 0 && System.currentTimeMillis() - since > 2000;
        });
    return (Long.parseLong(ask("well-since")) - healed) / 1000.0;
  }

  /** Stops the load. An entry whose write failed may be stored or not. */
  void hasLostAndDoubledNothing(Callable<Collection<String>> stored) throws Exception {
    List<String> written = List.of(ask("stop").split(" ", -1));
    assertThat(stored.call()).doesNotHaveDuplicates().containsAll(written);
  }

  @Override
  public void close() {
    jvm.close();
  }
}
