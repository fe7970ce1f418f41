package io.seawall.it.support;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/**
 * The war of the module it-legacy, in Tomcat 9 on Java 8. A test module depends on it-legacy with
 * type pom, which orders the build and brings the PostgreSQL driver.
 *
 * <p>Its departments are packages of com.example.legacy. {@code catalog/PATH} (RestTemplate) and
 * {@code billing/PATH} (Apache HttpClient 4) get PATH from the partner. {@code orders/SECONDS}
 * (MyBatis) and {@code reports/SECONDS} (JdbcTemplate) keep the database busy for that long.
 */
public final class LegacyService implements AutoCloseable {
  private static final Path BUILT = Jvm.ROOT.resolve("integration-tests/legacy/target");
  private static final Pattern LISTENING = Pattern.compile("Starting ProtocolHandler .*-(\\d+)\"");

  public static final Path WAR = BUILT.resolve("legacy.war");
  public static final Path TOMCAT = BUILT.resolve("tomcat");

  /** What the service's database must hold. */
  public static final String SCHEMA = "create table orders (seconds float)";

  private final HttpClient client = HttpClient.newHttpClient();
  private final RunningJvm jvm;
  private final String url;

  /** Describes the service's JVM, to which the caller adds the agent. */
  public static Jvm jvm(String partnerUrl, String databaseUrl) throws IOException {
    return Tomcat.serving(WAR, TOMCAT)
        .on(Jdk.of(8))
        .options(
            "-Dpartner.url=" + partnerUrl,
            "-Ddatabase.url=" + databaseUrl,
            "-Ddatabase.user=" + DatabaseServer.USER,
            "-Ddatabase.password=" + DatabaseServer.PASSWORD);
  }

  /** Starts the JVM, and returns once it serves. */
  public LegacyService(Jvm described) throws IOException, InterruptedException {
    jvm = described.start();
    url = "http://127.0.0.1:" + jvm.awaitOnStderr(LISTENING).group(1);
  }

  /** The department's result, or the exceptions that it threw, outermost first. */
  public String get(String path) {
    return start(path).join();
  }

  public CompletableFuture<String> start(String path) {
    return send("/legacy/" + path);
  }

  /** Stops the application and starts it in a new class loader. Returns Tomcat's answer. */
  public String redeploy() {
    return send("/manager/text/reload?path=/legacy").join();
  }

  /** Its stderr holds Tomcat's log and the agent's. */
  public RunningJvm process() {
    return jvm;
  }

  private CompletableFuture<String> send(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofMinutes(2)).build();
    return client.sendAsync(request, BodyHandlers.ofString()).thenApply(r -> r.body().strip());
  }

  @Override
  public void close() {
    jvm.close();
  }
}
