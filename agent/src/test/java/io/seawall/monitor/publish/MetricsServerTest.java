package io.seawall.monitor.publish;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.monitor.report.Report;
import io.seawall.policy.destination.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetricsServerTest {
  private static final String SCRAPE = "GET /metrics HTTP/1.1\r\n\r\n";

  private final Report report = new Report();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final List<Socket> clients = new ArrayList<>();
  private MetricsServer server;

  @BeforeEach
  void start() throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    server =
        new MetricsServer(
            new Address("127.0.0.1", port),
            () -> {
              threads.add(Thread.currentThread());
              return report;
            });
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
    for (Socket client : clients) {
      client.close();
    }
  }

  @Test
  void oneThreadAnswersAllWhoAskAtOnce() throws IOException {
    for (int i = 0; i < 100; i++) {
      send(SCRAPE);
    }
    for (Socket client : clients) {
      assertThat(answerTo(client)).startsWith("HTTP/1.1 200").contains("seawall_reloads_total");
    }
    assertThat(threads).hasSize(1);
  }

  @Test
  void clientsThatNeverFinishAskingLockNoScraperOut() throws IOException {
    for (int i = 0; i < MetricsServer.MOST_CLIENTS + 20; i++) {
      send(i % 2 == 0 ? "" : "GET /met");
    }
    assertThat(answerTo(send(SCRAPE))).startsWith("HTTP/1.1 200");
    assertThat(answerTo(clients.get(0))).isEmpty();
  }

  @Test
  void aClientThatDoesNotReadHoldsUpNoOtherAndStillGetsAll() throws IOException {
    // More than the sockets' buffers take.
    report.checksum = "x".repeat(5_000_000);
    Socket slow = send(SCRAPE);
    assertThat(slow.getInputStream().read()).isEqualTo('H');
    assertThat(answerTo(send("GET /other HTTP/1.1\r\n\r\n"))).startsWith("HTTP/1.1 404");
    String[] parts = answerTo(slow).split("\r\n\r\n", 2);
    assertThat(parts[0]).contains("Content-Length: " + parts[1].length() + "\r\n");
  }

  @Test
  void aHeadHasNoBodyAndOtherMethodsAreRefused() throws IOException {
    assertThat(answerTo(send("HEAD /metrics?a=1 HTTP/1.1\r\n\r\n")))
        .startsWith("HTTP/1.1 200")
        .endsWith("Connection: close\r\n\r\n");
    assertThat(answerTo(send("PUT /metrics HTTP/1.1\n\n"))).startsWith("HTTP/1.1 405");
  }

  private Socket send(String request) throws IOException {
    Socket client = new Socket();
    clients.add(client);
    client.setReceiveBufferSize(65_536);
    client.connect(new InetSocketAddress(server.address.host, server.address.port));
    client.setSoTimeout(60_000);
    client.getOutputStream().write(request.getBytes(ISO_8859_1));
    return client;
  }

  private static String answerTo(Socket client) throws IOException {
    return new String(client.getInputStream().readAllBytes(), ISO_8859_1);
  }
}
