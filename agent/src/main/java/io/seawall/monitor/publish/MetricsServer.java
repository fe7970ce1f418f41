package io.seawall.monitor.publish;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.seawall.jvm.HelperThreads;
import io.seawall.jvm.log.Log;
import io.seawall.monitor.report.Report;
import io.seawall.policy.destination.Address;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code GET /metrics} and {@code GET /}, on one thread that waits for no client. The JDK's
 * HttpServer would keep the JVM from ending, start java.util.logging, and be subject to the
 * application's own inbound limits.
 */
public final class MetricsServer implements Closeable {
  static final int MOST_CLIENTS = 128;

  /** An answer can take megabytes, and stays in memory until its slowest client has it. */
  private static final int MOST_ANSWERS = 8;

  private static final int BACKLOG = 512;
  private static final int MILLIS_BETWEEN_SWEEPS = 1_000;

  public final Address address;

  private final Supplier<Report> reports;
  private final PageViews pages;
  private final Selector selector = Selector.open();
  private final ServerSocketChannel listener;

  /** The newest first. */
  private final Deque<Scrape> clients = new ArrayDeque<>();

  public MetricsServer(Address address, Supplier<Report> reports, PageViews pages)
      throws IOException {
    this.address = address;
    this.reports = reports;
    this.pages = pages;
    ServerSocketChannel opened = null;
    try {
      listener = opened = ServerSocketChannel.open();
      InetAddress host = InetAddress.getAllByName(address.host)[0];
      listener.socket().bind(new InetSocketAddress(host, address.port), BACKLOG);
      listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      new HelperThreads("metrics").newThread(this::run).start();
    } catch (IOException | RuntimeException | Error failure) {
      selector.close();
      if (opened != null) {
        opened.close();
      }
      throw failure;
    }
  }

  /** On Java 8, an application that interrupts our thread can close the port. */
  public boolean isOpen() {
    return listener.isOpen();
  }

  @Override
  public void close() throws IOException {
    selector.close();
    listener.close();
  }

  private void run() {
    while (selector.isOpen()) {
      try {
        Thread.interrupted();
        selector.select(pages.forgetIfOld() && clients.isEmpty() ? 0 : MILLIS_BETWEEN_SWEEPS);
        List<SelectionKey> ready = new ArrayList<>(selector.selectedKeys());
        selector.selectedKeys().clear();
        serve(ready);
        sweep();
        accept();
      } catch (IOException | ClosedSelectorException | OutOfMemoryError closedOrExhausted) {
        LockSupport.parkNanos(selector.isOpen() ? SECONDS.toNanos(1) : 0);
      } catch (RuntimeException | LinkageError fault) {
        Log.fault("a scrape got no metrics", fault);
      }
    }
    clients.forEach(Scrape::close);
  }

  /** Takes few enough that each is heard before the next ones can push it out. */
  private void accept() throws IOException {
    for (int i = 0; i < MOST_CLIENTS / 4; i++) {
      SocketChannel channel = listener.accept();
      if (channel == null) {
        return;
      }
      Scrape client = new Scrape(channel);
      clients.addFirst(client);
      // The oldest gives way, so that clients which stall cannot lock a scraper out.
      if (clients.size() > MOST_CLIENTS) {
        clients.removeLast().close();
      }
      client.register(selector);
    }
  }

  private void serve(List<SelectionKey> ready) {
    byte[] metrics = null;
    for (SelectionKey key : ready) {
      Scrape client = (Scrape) key.attachment();
      if (client == null) {
        continue;
      }
      boolean goesOn = false;
      try {
        Request request = client.hasAsked() ? null : client.read();
        if (request != null) {
          CompletableFuture<byte[]> answer = otherThanMetrics(request);
          if (answer == null) {
            metrics = metrics != null ? metrics : metrics();
            answer = completedFuture(metrics);
          }
          client.await(answer);
        }
        goesOn = !client.write();
      } catch (IOException | CancelledKeyException clientLeft) {
        // Its next scrape starts afresh.
      } finally {
        if (!goesOn) {
          client.close();
        }
      }
    }
  }

  private void sweep() {
    Set<byte[]> answers = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Scrape client : clients) {
      client.takeAnswerIfReady();
      boolean oneTooMany =
          client.answer != null
              && !answers.contains(client.answer)
              && answers.size() == MOST_ANSWERS;
      if (oneTooMany || client.isOverdue()) {
        client.close();
      } else if (client.answer != null) {
        answers.add(client.answer);
      }
    }
    clients.removeIf(Scrape::isClosed);
  }

  private @Nullable CompletableFuture<byte[]> otherThanMetrics(Request request) {
    if (!request.method.equals("GET") && !request.method.equals("HEAD")) {
      return completedFuture(Responses.refusal("405 Method Not Allowed\r\nAllow: GET, HEAD", ""));
    }
    if (request.path.equals("/")) {
      return pages.answer(request, selector::wakeup);
    }
    return request.path.equals("/metrics")
        ? null
        : completedFuture(Responses.refusal("404 Not Found", ""));
  }

  private byte[] metrics() throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(body, Metrics.of(reports.get()));
    return Responses.of("200 OK", PrometheusTextFormatWriter.CONTENT_TYPE, body.toByteArray());
  }
}
