package io.seawall.it.support;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Spring Boot fat jar of the module it-spring, running. */
public final class Store implements AutoCloseable {
  public static final Path JAR = Jvm.ROOT.resolve("integration-tests/spring/target/store.jar");

  private static final Pattern STARTED = Pattern.compile("Tomcat started on port (\\d+)");

  private final HttpClient client = HttpClient.newHttpClient();
  private final Path log = Files.createTempFile(Path.of("target"), "store", ".log");
  private final RunningJvm jvm;
  private final String url;

  /** Describes the store's JVM, to which the caller adds the agent. */
  public static Jvm jvm(String partnerUrl, String partnerKey, String databaseUrl) {
    return Jvm.of(
        "-jar",
        JAR.toString(),
        "--partner.url=" + partnerUrl,
        "--partner.key=" + partnerKey,
        "--spring.datasource.url=%s&user=%s&password=%s"
            .formatted(databaseUrl, DatabaseServer.USER, DatabaseServer.PASSWORD));
  }

  /** Starts the JVM, and returns once it serves. */
  public Store(Jvm described) throws IOException, InterruptedException {
    jvm = described.args("--logging.file.name=" + log).start();
    try {
      Matcher started = STARTED.matcher("");
      while (!started.find()) {
        started.reset(jvm.readLine());
      }
      url = "http://127.0.0.1:" + started.group(1) + "/";
    } catch (AssertionError e) {
      jvm.close();
      throw new AssertionError("The store did not start:\n" + output(), e);
    }
  }

  public long pid() {
    return jvm.pid();
  }

  public String get(String path) {
    return start(path).join();
  }

  public CompletableFuture<String> start(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofSeconds(60)).build();
    return client.sendAsync(request, BodyHandlers.ofString()).thenApply(r -> r.body().strip());
  }

  /** The application's log, with the stack trace of each failure, and the agent's. */
  public String output() throws IOException {
    return Files.readString(log) + jvm.stderr();
  }

  @Override
  public void close() {
    jvm.close();
  }
}
