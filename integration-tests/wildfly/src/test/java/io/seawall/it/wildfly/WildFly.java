package io.seawall.it.wildfly;

import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** WildFly under the agent, with the ledger deployed and a loopback port of its own. */
final class WildFly implements AutoCloseable {
  static final int POOL_SIZE = 8;

  private static final Path TARGET = Path.of("target").toAbsolutePath();
  private static final Path HOME = TARGET.resolve("wildfly");
  private static final Pattern STARTED =
      Pattern.compile("listening on 127.0.0.1:(\\d+).*WFLYSRV0025", Pattern.DOTALL);

  /** The times are those of {@link System#nanoTime}. */
  record Answer(String path, long sentAt, long answeredAt, boolean ok, String body) {}

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final RunningJvm jvm;
  private final String url;

  WildFly(String databaseUrl, String policy)
      throws IOException, InterruptedException, URISyntaxException {
    Path base = newBase();
    jvm =
        Jvm.of("-jar", HOME + "/jboss-modules.jar", "-mp", HOME + "/modules")
            .args("org.jboss.as.standalone")
            .policy(policy)
            .options(
                "--add-modules=java.se",
                "-Djboss.home.dir=" + HOME,
                "-Djboss.server.base.dir=" + base,
                "-Djboss.qualified.host.name=localhost",
                "-Dlogging.configuration=file:" + TARGET + "/test-classes/logging.properties",
                "-Dpool.size=" + POOL_SIZE,
                "-Ddatabase.url=" + databaseUrl,
                "-Ddatabase.user=" + DatabaseServer.USER,
                "-Ddatabase.password=" + DatabaseServer.PASSWORD)
            .start();
    url = "http://127.0.0.1:" + jvm.awaitOnStderr(STARTED).group(1) + "/ledger/";
  }

  private static Path newBase() throws IOException, URISyntaxException {
    Path base = Files.createTempDirectory(TARGET, "server");
    Path configuration = Files.createDirectory(base.resolve("configuration"));
    Files.copy(
        TARGET.resolve("test-classes/standalone.xml"), configuration.resolve("standalone.xml"));
    Files.copy(TARGET.resolve("ledger.war"), base.resolve("ledger.war"));
    URI driver = Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI();
    Files.copy(Path.of(driver), base.resolve("postgresql.jar"));
    return base;
  }

  long pid() {
    return jvm.pid();
  }

  Answer call(String path) {
    return start(path).join();
  }

  /** Sends a POST, which this client never repeats. */
  CompletableFuture<Answer> start(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path))
            .POST(HttpRequest.BodyPublishers.noBody())
            .timeout(Duration.ofSeconds(30))
            .build();
    long sentAt = System.nanoTime();
    return client
        .sendAsync(request, BodyHandlers.ofString())
        .thenApply(
            r -> new Answer(path, sentAt, System.nanoTime(), r.statusCode() == 200, r.body()));
  }

  @Override
  public void close() {
    jvm.close();
  }
}
