package io.seawall.it.compat;

import static io.seawall.it.compat.Probes.CLASSES;
import static io.seawall.it.compat.Probes.DRIVER;
import static io.seawall.it.compat.Probes.JARS;
import static io.seawall.it.compat.Probes.TIMEOUT;
import static io.seawall.it.compat.Probes.assertEachTimesOut;
import static io.seawall.it.compat.Probes.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.probe.OnVirtualThreads;
import com.example.probe.Probe;
import feign.Feign;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.resolver.AddressResolverGroup;
import io.netty.util.NetUtil;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Callers with no ordinary call site, and clients that are not covered. */
@Isolated // Feign needs three answers within one timeout.
final class CallersIT {
  @TempDir Path directory;

  @Test
  void aSerializedMethodReference() throws Exception {
    assertEachTimesOut(jvm(Probe.class).policy(TIMEOUT), "SerializedReference");
  }

  @Test
  void groovy() throws Exception {
    Path script =
        Files.writeString(
            directory.resolve("calls.groovy"),
            """
        import java.net.http.*
        def url = "http://127.0.0.1:${args[0]}/".toString()
        def ways = [
          Url: { new URL(url).text },
          Jdk: { HttpClient.newHttpClient().send(HttpRequest.newBuilder(new URI(url)).build(), HttpResponse.BodyHandlers.ofString()) },
          OkHttp: { new okhttp3.OkHttpClient().newCall(new okhttp3.Request.Builder().url(url).build()).execute() },
          Jdbc: { new org.postgresql.Driver().connect("jdbc:postgresql://127.0.0.1:${args[0]}/db?sslmode=disable", new Properties()) }]
        ways.each { name, way -> try { way() } catch (failure) { println "$name $failure" } }
        """);
    Jvm groovy =
        Jvm.of("groovy.ui.GroovyMain", script.toString())
            .withJarsIn(JARS.resolve("okhttp3"))
            .withJars(DRIVER, JARS.resolve("groovy.jar"));
    assertEachTimesOut(groovy.policy(TIMEOUT), "Url", "Jdk", "OkHttp", "Jdbc");
  }

  @Test
  void feignGetsOnePolicyOnceAndThrowsItsUsualExceptions() throws Exception {
    Reply busy = Reply.status(503, "busy");
    try (FaultServer server = FaultServer.start(busy, busy, busy, Reply.SILENCE)) {
      List<String> lines =
          Jvm.of(Probe.class)
              .withJarsOf(Feign.class)
              .args("" + server.port(), "ByFeign", "ByFeign")
              .policy(
                  "policies: [{name: all, timeout: {total: 3s}, retry: {backoff: 1ms}, bulkhead: 1}]")
              .run()
              .stdout();
      assertThat(lines.get(0)).contains("feign.FeignException$ServiceUnavailable");
      assertThat(lines.get(1)).contains("feign.RetryableException: seawall: timeout");
      assertThat(server.requests()).hasSize(4);
    }
  }

  @Test
  void aClientThatIsNotCoveredIsNamedOnce() throws Exception {
    Jvm netty =
        Jvm.of(Probe.class)
            .withJarsOf(Bootstrap.class, AddressResolverGroup.class, NetUtil.class, ByteBuf.class);
    assertThat(logOf(netty.args("0", "Netty", "Netty")))
        .containsOnlyOnce("calls through Netty are not protected");
  }

  @Test
  void aClassThatCannotBeRewrittenIsNamed() throws Exception {
    Path copy =
        Files.createDirectories(directory.resolve("com/example/probe"))
            .resolve("Ways$OkHttp.class");
    byte[] bytes = Files.readAllBytes(CLASSES.resolve(directory.relativize(copy)));
    // The version of the class file.
    bytes[7] = 120;
    Files.write(copy, bytes);
    assertThat(logOf(Jvm.of(Probe.class.getName(), "0", "OkHttp").withJars(directory, CLASSES)))
        .containsOnlyOnce("cannot rewrite com.example.probe.Ways$OkHttp");
  }

  private static String logOf(Jvm probe) throws Exception {
    return probe.policy(TIMEOUT).run().stderr();
  }

  @Test
  void noWaitOfOursPinsAVirtualThread() throws Exception {
    String policy =
        "policies: [{name: all, timeout: 200ms, retry: {attempts: 2}, rate-limit: {rate: 20/s, burst: 1, max-wait: 9s}, bulkhead: {max-concurrent: 1, max-wait: 30s}}]";
    try (FaultProxy server = FaultProxy.silentServer()) {
      List<String> lines =
          jvm(OnVirtualThreads.class)
              .on(Jdk.of(21))
              .options("-Djdk.tracePinnedThreads=short")
              .policy(policy)
              .args("" + server.port(), "Url", "Jdk", "OkHttp", "Jdbc", "Pinning")
              .run()
              .stdout();
      assertThat(lines).filteredOn(line -> line.contains("seawall: timeout")).hasSize(12);
      assertThat(lines)
          .filteredOn(line -> line.contains("<== monitors"))
          .anyMatch(line -> line.contains("Pinning"))
          .noneMatch(line -> line.contains("io.seawall"));
    }
  }
}
