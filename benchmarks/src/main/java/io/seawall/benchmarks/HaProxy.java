package io.seawall.benchmarks;

import io.seawall.it.support.Eventually;
import io.seawall.it.support.Ports;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A sidecar on loopback in front of one server, with timeouts, retries and a limit. */
final class HaProxy implements AutoCloseable {
  enum Mode {
    HTTP("mode http\n  retry-on all-retryable-errors\n  http-reuse always", ""),
    HTTP2(HTTP.settings, "proto h2"),
    TCP("mode tcp", "");

    private final String settings;
    private final String protocol;

    Mode(String settings, String protocol) {
      this.settings = settings;
      this.protocol = protocol;
    }
  }

  private static final String CONFIGURATION =
      """
      global
        maxconn 200
      listen sidecar
        %1$s
        bind 127.0.0.1:%3$d %2$s
        timeout connect 1s
        timeout client 1m
        timeout server 1m
        retries 2
        server only 127.0.0.1:%4$d maxconn 100 %2$s
      """;

  final int port = Ports.free();
  private final Process process;

  HaProxy(Mode mode, int serverPort) throws IOException {
    Path file =
        Files.writeString(
            Path.of("target", "haproxy.cfg"),
            CONFIGURATION.formatted(mode.settings, mode.protocol, port, serverPort));
    process =
        new ProcessBuilder("/usr/sbin/haproxy", "-db", "-f", file.toString()).inheritIO().start();
    Eventually.patiently("HAProxy listens", this::listens);
  }

  private boolean listens() throws IOException {
    try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return probe.isConnected();
    } catch (ConnectException notYet) {
      return false;
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
