package io.seawall.monitor.publish;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.monitor.report.History;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.WaitingCalls;
import io.seawall.policy.PageAccess;
import io.seawall.policy.destination.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricsServerTest {
  private static final String SCRAPE = "GET /metrics HTTP/1.1\r\n\r\n";
  private static final String VIEW = "GET / HTTP/1.1\r\nHost: localhost:9464\r\n\r\n";

  private final Report report = new Report();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final List<Socket> clients = new ArrayList<>();
  private final AtomicInteger drawings = new AtomicInteger();
  private volatile CompletableFuture<String> mayDraw = CompletableFuture.completedFuture("");
  private volatile PageAccess access = PageAccess.LOCAL;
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
            },
            new PageViews(
                () -> access,
                () -> {
                  drawings.incrementAndGet();
                  mayDraw.join();
                  return report;
                },
                new History(List.of(), () -> report.traffic, () -> 0)));
  }

  @AfterEach
  void stop() throws IOException {
    mayDraw.complete("");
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

  @Test
  void aPageThatIsSlowToDrawHoldsUpNoScrapeAndIsDrawnOnceForAll() throws IOException {
    mayDraw = new CompletableFuture<>();
    List<Socket> viewers = List.of(send(VIEW), send(VIEW), send(VIEW));
    // Twice, so that the server has heard every viewer.
    assertThat(answerTo(send(SCRAPE))).startsWith("HTTP/1.1 200");
    assertThat(answerTo(send(SCRAPE))).startsWith("HTTP/1.1 200");
    mayDraw.complete("");
    for (Socket viewer : viewers) {
      assertThat(answerTo(viewer))
          .startsWith("HTTP/1.1 200")
          .contains("Content-Security-Policy: default-src 'none'; style-src 'sha256-")
          .doesNotContain("unsafe")
          .endsWith("</html>\n");
    }
    assertThat(drawings).hasValue(1);
  }

  @Test
  void onlyThePageNamesThreadsAndClassesAndOnlyAsText() throws IOException {
    WaitingCalls group = new WaitingCalls();
    group.destination = "<i>db";
    group.caller = "com.example.<b>Orders";
    group.count = group.threadCount = 3;
    group.oldestMillis = 15_000;
    group.threads.add("worker</span><script>\u001b");
    report.waiting.add(group);
    assertThat(answerTo(send(VIEW)))
        .contains(
            "&lt;i&gt;db: 3 waiting",
            ">15s<",
            "com.example.&lt;b&gt;Orders",
            "worker&lt;/span&gt;&lt;script&gt;? and 2 more");
    assertThat(answerTo(send(SCRAPE))).doesNotContain("Orders", "worker");
  }

  @ParameterizedTest
  @CsvSource({
    "LOCAL, Host: localhost, 200",
    "LOCAL, host:LOCALHOST:8080, 200",
    "LOCAL, Host: 127.0.0.1:9464, 200",
    "LOCAL, Host: [::1]:9464, 200",
    "LOCAL, Accept: */*, 403",
    "LOCAL, Host: rebound.example:9464, 403",
    "LOCAL, Host: localhost.example, 403",
    "LOCAL, Host: 127.0.0.1.example, 403",
    "LOCAL, Host: 192.0.2.7:9464, 403",
    "LOCAL, Host: localhost|Host: localhost, 403",
    "LOCAL, Host: localhost|X-Forwarded-For: 192.0.2.7, 403",
    "LOCAL, x-forwarded-proto: http|Host: localhost, 403",
    "LOCAL, Host: localhost|Forwarded: for=192.0.2.7, 403",
    "LOCAL, Host: localhost|Via: 1.1 proxy, 403",
    "LOCAL, Host: localhost|X-Real-IP: 192.0.2.7, 403",
    "PUBLIC, Host: orders.example|X-Forwarded-For: 192.0.2.7, 200",
    "OFF, Host: localhost, 404"
  })
  void thePageIsForWhomTheFileSaysAndTheMetricsForAll(PageAccess given, String headers, int status)
      throws IOException {
    access = given;
    String rest = " HTTP/1.1\r\n" + headers.replace("|", "\r\n") + "\r\n\r\n";
    assertThat(answerTo(send("GET /" + rest))).startsWith("HTTP/1.1 " + status);
    assertThat(drawings).hasValue(status == 200 ? 1 : 0);
    assertThat(answerTo(send("GET /metrics" + rest))).startsWith("HTTP/1.1 200");
  }

  @ParameterizedTest
  @CsvSource({"127.0.0.1, true", "::1, true", "127.0.0.6, false", "192.0.2.1, false"})
  void aLocalHostHeaderMakesNoClientLocal(String client, boolean isLocal) throws IOException {
    Request request = new Request(VIEW.replace("\r", ""), InetAddress.getAllByName(client)[0]);
    assertThat(request.isLocal()).isEqualTo(isLocal);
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
