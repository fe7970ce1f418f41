package io.seawall.it.traces;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.traced.Client;
import com.example.traced.Service;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The service under both agents. OpenTelemetry's prints its spans, and sends nothing anywhere. */
final class TracedService implements AutoCloseable {
  /** On stderr a line could land within a long one of the exporter's. */
  private final Path log = Files.createTempFile(Path.of("target"), "seawall", ".log");

  private final RunningJvm jvm;
  private final int port;
  private final List<Span> spans = new ArrayList<>();
  private int read;

  /** One request to the service. */
  record Request(String trace, String outcome) {}

  TracedService(boolean seawallFirst, String policy) throws Exception {
    String tracer = "-javaagent:target/opentelemetry-javaagent.jar";
    Jvm service =
        Jvm.of(Service.class)
            .env("LOG", log.toString())
            .withJarsIn(Path.of("target/clients"))
            .options(
                "-Dotel.traces.exporter=logging-otlp",
                "-Dotel.bsp.schedule.delay=50",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none");
    jvm =
        (seawallFirst
                ? service.policy(policy).options(tracer)
                : service.options(tracer).policy(policy))
            .start();
    port = Integer.parseInt(jvm.readLineWhenever());
  }

  Request call(Client client, String target, String... flags) throws Exception {
    String trace = UUID.randomUUID().toString().replace("-", "");
    URLConnection request =
        new URI("http", null, "127.0.0.1", port, "/" + client, target, null)
            .toURL()
            .openConnection();
    request.setReadTimeout(60_000);
    Stream.of(flags).forEach(header -> request.setRequestProperty(header, "on"));
    request.setRequestProperty("traceparent", "00-" + trace + "-00000000000000aa-01");
    try (InputStream in = request.getInputStream()) {
      return new Request(trace, new String(in.readAllBytes(), UTF_8));
    }
  }

  void endJam() throws IOException {
    jvm.send("");
  }

  /** The span of the request itself. */
  Span callerOf(Request request) {
    return await(request, Span.SERVER, 1).get(0);
  }

  /** Those of this kind, once there are so many or it is plain that no more will come. */
  List<Span> await(Request request, int kind, int count) {
    Eventually.within(20_000, () -> spansOf(request, kind).size() >= count);
    return spansOf(request, kind);
  }

  List<String> logLines() throws IOException {
    return Files.readAllLines(log);
  }

  synchronized List<Map<String, String>> allEvents() {
    return spans.stream().flatMap(span -> span.events().stream()).toList();
  }

  private String stderr() {
    try {
      return jvm.stderr();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private synchronized List<Span> spansOf(Request request, int kind) {
    String printed = stderr();
    int end = printed.lastIndexOf('\n') + 1;
    printed
        .substring(read, end)
        .lines()
        .filter(line -> line.contains("\"scopeSpans\""))
        .flatMap(Span::in)
        .forEach(spans::add);
    read = end;
    return spans.stream().filter(s -> s.trace().equals(request.trace) && s.kind() == kind).toList();
  }

  @Override
  public void close() {
    jvm.close();
  }
}
