package io.seawall.it.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.it.fleet.app.Service;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@link Service} in a JVM of its own under the agent. Several tests may drive it at once. */
final class Replica implements AutoCloseable {
  final String name;

  private final int metricsPort = Ports.free();
  private final Path file = Files.createTempFile(Path.of("target"), "policy", ".yaml");
  private final RunningJvm jvm;
  private String sitePort;

  Replica(String name, Jdk jdk, String policy) throws IOException {
    this.name = name;
    replacePolicy(policy);
    jvm =
        Jvm.of(Service.class)
            .on(jdk)
            .policy(file.toAbsolutePath())
            .options("-Xmx64m", "-Xss512k", "-XX:-UsePerfData")
            .start();
  }

  void replacePolicy(String policy) throws IOException {
    Path next = Files.writeString(Path.of(file + ".next"), policy + "metrics: " + metricsPort);
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Calls it so often, whatever becomes of the calls. */
  void pace(Partner partner, int perSecond) throws Exception {
    ask("pace", partner.urlFor(name), perSecond);
  }

  /** Sends so many requests to its own site, which calls the partner for each that it lets in. */
  void paceThroughSite(String path, Partner partner, int perSecond) throws Exception {
    ask("pace", "http://127.0.0.1:" + sitePort() + path + "?" + partner.urlFor(name), perSecond);
  }

  /** Keeps so many threads calling it, each one call after another. */
  void keepCallers(Partner partner, int callers) throws Exception {
    ask("callers", partner.urlFor(name), callers);
  }

  void call(Partner partner, int calls) throws Exception {
    ask("call", partner.urlFor(name), calls);
  }

  /** The calls that have ended since the last tally. */
  Tally takeTally(Partner partner) throws Exception {
    return Tally.parse(ask("tally", partner.urlFor(name), 0));
  }

  String log() throws IOException {
    return jvm.stderr();
  }

  String metrics() throws IOException {
    URI page = URI.create("http://127.0.0.1:" + metricsPort + "/metrics");
    try (InputStream text = page.toURL().openStream()) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }

  /** NaN if there is no such metric. */
  double metric(String metric) throws IOException {
    Matcher line = Pattern.compile("(?m)^" + metric + "(?:\\{.*})? (\\S+)$").matcher(metrics());
    return line.find() ? Double.parseDouble(line.group(1)) : Double.NaN;
  }

  /** Kills it, with no chance to say goodbye. */
  @Override
  public void close() {
    jvm.close();
  }

  private synchronized String sitePort() throws Exception {
    if (sitePort == null) {
      sitePort = jvm.readLine();
    }
    return sitePort;
  }

  private synchronized String ask(String command, String url, int number) throws Exception {
    sitePort();
    jvm.send(command + " " + url + " " + number);
    return jvm.readLine();
  }
}
