package io.seawall.it.spring;

import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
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

/** The store's fat jar, running under the agent. */
final class Store implements AutoCloseable {
  private static final Pattern STARTED = Pattern.compile("Tomcat started on port (\\d+)");

  private final HttpClient client = HttpClient.newHttpClient();
  private final Path log = Files.createTempFile(Path.of("target"), "store", ".log");
  private final RunningJvm jvm;
  private final String url;

  Store(String policy, String... settings) throws IOException, InterruptedException {
    jvm =
        Jvm.of("-jar", "target/store.jar", "--logging.file.name=" + log)
            .args(settings)
            .policy(policy)
            .start();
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

  String get(String path) {
    return start(path).join();
  }

  CompletableFuture<String> start(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofSeconds(60)).build();
    return client.sendAsync(request, BodyHandlers.ofString()).thenApply(r -> r.body().strip());
  }

  /** The application's log, with the stack trace of each failure, and the agent's. */
  String output() throws IOException {
    return Files.readString(log) + jvm.stderr();
  }

  @Override
  public void close() {
    jvm.close();
  }
}
