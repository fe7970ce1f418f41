package io.seawall.it.reactive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.it.support.Jvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Starts this module's applications, and calls those that serve. */
final class Applications {
  static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private Applications() {}

  static Jvm jvm(Class<?> main) throws IOException {
    // Spring Cloud looks up the machine's name, which must not leave it.
    Path hosts = Files.createTempFile(Path.of("target"), "hosts", "");
    Files.writeString(
        hosts, InetAddress.getLoopbackAddress().getHostAddress() + " localhost\n", UTF_8);
    return Jvm.of(main)
        .withJarsIn(Path.of("target", "dependency"))
        .options("-Djdk.net.hosts.file=" + hosts);
  }

  static HttpRequest.Builder request(String port, String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .timeout(Duration.ofSeconds(20));
  }
}
