package io.seawall.monitor.publish;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.seawall.jvm.HelperThreads;
import io.seawall.jvm.log.Log;
import io.seawall.monitor.report.Report;
import io.seawall.policy.destination.Address;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Answers {@code GET /metrics}. The JDK's HttpServer would keep the JVM from ending, start
 * java.util.logging, and be subject to the application's own inbound limits.
 */
public final class MetricsServer implements Closeable {
  private static final int LONGEST_HEAD = 8192;
  private static final int PATIENCE_MILLIS = 5_000;
  private static final int MOST_CLIENTS = 8;

  public final Address address;

  private final Supplier<Report> reports;
  private final ServerSocket listener;
  private final BlockingQueue<Socket> clients = new ArrayBlockingQueue<>(MOST_CLIENTS);
  private final HelperThreads threads = new HelperThreads("metrics");

  public MetricsServer(Address address, Supplier<Report> reports) throws IOException {
    this.address = address;
    this.reports = reports;
    listener = new ServerSocket(address.port, 0, InetAddress.getAllByName(address.host)[0]);
    threads.newThread(this::accept).start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket client = listener.accept();
        // The oldest gives way, so that clients which stall cannot lock a scraper out.
        while (!clients.offer(client)) {
          Socket oldest = clients.poll();
          if (oldest != null) {
            oldest.close();
          }
        }
        threads.newThread(() -> serve(client)).start();
      } catch (IOException | OutOfMemoryError closedOrExhausted) {
        LockSupport.parkNanos(SECONDS.toNanos(1));
      }
    }
  }

  private void serve(Socket client) {
    try (Socket socket = client) {
      socket.setSoTimeout(PATIENCE_MILLIS);
      String head = readHead(new BufferedInputStream(socket.getInputStream()));
      socket.getOutputStream().write(answer(head.split("[ ?]", 3)));
    } catch (IOException clientLeft) {
      // Its next scrape starts afresh.
    } catch (RuntimeException | LinkageError fault) {
      Log.fault("a scrape got no metrics", fault);
    } finally {
      clients.remove(client);
    }
  }

  private static String readHead(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\n\n", head.length() - 2) < 0) {
      int next = in.read();
      if (next < 0 || head.length() == LONGEST_HEAD) {
        throw new IOException("not a request");
      }
      head.append(next == '\r' ? "" : (char) next);
    }
    return head.toString();
  }

  private byte[] answer(String[] request) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    String status = "200 OK";
    if (!request[0].equals("GET") && !request[0].equals("HEAD")) {
      status = "405 Method Not Allowed\r\nAllow: GET, HEAD";
    } else if (request.length < 2 || !request[1].equals("/metrics")) {
      status = "404 Not Found";
    } else {
      PrometheusTextFormatWriter.create().write(body, Metrics.of(reports.get()));
    }
    String head =
        String.join(
            "\r\n",
            "HTTP/1.1 " + status,
            "Content-Type: " + PrometheusTextFormatWriter.CONTENT_TYPE,
            "Content-Length: " + body.size(),
            "Connection: close\r\n\r\n");
    ByteArrayOutputStream response = new ByteArrayOutputStream();
    response.write(head.getBytes(ISO_8859_1));
    if (!request[0].equals("HEAD")) {
      body.writeTo(response);
    }
    return response.toByteArray();
  }
}
