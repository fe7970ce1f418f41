package com.example.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A service under steady load. Each argument, {@code CLIENT=URL}, is a thread that writes numbered
 * entries. It prints the port that it serves on once all have written, and then answers orders.
 */
public final class Ledger {
  private static final AtomicLong NUMBERS = new AtomicLong();
  private static final Queue<String> WRITTEN = new ConcurrentLinkedQueue<>();
  private static final Set<String> FAILED = ConcurrentHashMap.newKeySet();

  /** When a client that had failed first wrote again with no failure since, or 0. */
  private static final AtomicLong WELL_SINCE = new AtomicLong();

  private static volatile boolean stopped;

  private Ledger() {}

  public static void main(String[] args) throws Exception {
    CountDownLatch warm = new CountDownLatch(args.length);
    List<Thread> writers = new ArrayList<>();
    for (String argument : args) {
      String[] parts = argument.split("=", 2);
      Store store = open(parts[0], parts[1]);
      // As some frameworks do, it names the thread after its URL, secrets and all.
      writers.add(new Thread(() -> keepWriting(parts[0], store, warm), argument + "\033[2J"));
    }
    writers.forEach(Thread::start);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> exchange.sendResponseHeaders(204, -1));
    server.start();
    warm.await();
    FAILED.clear();
    System.out.println(server.getAddress().getPort());
    Scanner orders = new Scanner(System.in, UTF_8.name());
    while (orders.hasNext()) {
      System.out.println(answer(orders.next(), writers));
    }
    System.exit(0);
  }

  /** On a busy machine, a cold client's first connect can outlast the policy's timeout. */
  private static Store open(String client, String url) throws SQLException {
    for (int tries = 1; ; tries++) {
      try {
        return Stores.open(client, url);
      } catch (SQLException | RuntimeException failure) {
        if (tries == 10) {
          throw failure;
        }
      }
    }
  }

  private static Object answer(String order, List<Thread> writers) throws InterruptedException {
    switch (order) {
      case "well-since":
        return WELL_SINCE;
      case "failed":
        return String.join(" ", FAILED);
      case "count":
        return WRITTEN.size();
      default:
        stopped = true;
        for (Thread writer : writers) {
          writer.join();
        }
        return String.join(" ", WRITTEN);
    }
  }

  private static void keepWriting(String client, Store store, CountDownLatch warm) {
    boolean hasWritten = false;
    while (!stopped) {
      String entry = client + NUMBERS.incrementAndGet();
      try {
        Thread.sleep(100);
        store.write(entry);
        WRITTEN.add(entry);
        if (FAILED.contains(client)) {
          WELL_SINCE.compareAndSet(0, System.currentTimeMillis());
        }
        if (!hasWritten) {
          hasWritten = true;
          warm.countDown();
        }
      } catch (Exception failure) {
        WELL_SINCE.set(0);
        FAILED.add(client);
      }
    }
  }
}
