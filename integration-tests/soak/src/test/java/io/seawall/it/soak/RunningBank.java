package io.seawall.it.soak;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.bank.Bank;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** The bank in a JVM of its own. What it prints goes into the books as it comes. */
final class RunningBank implements AutoCloseable {
  final Books books = new Books();
  final PolicyFile policy;
  final RunningJvm jvm;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
  private final String url;

  RunningBank(Servers servers, long seed) throws Exception {
    policy = new PolicyFile(servers);
    Jvm bank =
        Jvm.of(Bank.class)
            .withJarsIn(Path.of("target/lib"))
            // By default a full collection leaves some garbage in place, which blurs the census.
            .options("-Xmx128m", "-XX:MarkSweepDeadRatio=0", "-XX:SoftRefLRUPolicyMSPerMB=0")
            // A drill cannot stall Netty's native transport.
            .options("-Dio.netty.transport.noNative=true")
            .options("-Dio.grpc.netty.shaded.io.netty.transport.noNative=true")
            .policy(policy.path)
            .args("" + seed);
    servers.clients.forEach(client -> bank.args(client.name() + "=" + client.url()));
    jvm = bank.start();
    Thread reader = new Thread(this::readAll);
    reader.setDaemon(true);
    reader.start();
    url = "http://127.0.0.1:" + ask("port");
  }

  String ask(String command) throws Exception {
    jvm.send(command);
    String answer = answers.poll(2, MINUTES);
    assertThat(answer).as("the answer to %s", command).isNotNull();
    return answer;
  }

  /** How the call for this request ended, or the status that turned the request away. */
  CompletableFuture<String> request(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofMinutes(2)).build();
    return http.sendAsync(request, BodyHandlers.ofString())
        .thenApply(reply -> reply.statusCode() == 200 ? reply.body() : "" + reply.statusCode());
  }

  void awaitReload() {
    Eventually.patiently(
        "the policy file is reloaded",
        () -> jvm.stderr().split("reloaded " + policy.path, -1).length > policy.reloads());
  }

  private void readAll() {
    try {
      while (true) {
        String line = jvm.readLineWhenever();
        if (line.startsWith("= ")) {
          answers.add(line.substring(2));
        } else {
          books.enter(line);
        }
      }
    } catch (AssertionError | IOException | InterruptedException ended) {
      answers.add(ended.toString());
    }
  }

  @Override
  public void close() {
    jvm.close();
  }
}
