package com.example.bank;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.UnixOperatingSystemMXBean;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;
import java.util.concurrent.locks.LockSupport;

/**
 * A busy application, whose arguments are a seed and then "client=url" for each client. It takes
 * the commands port, start, stop and census on stdin, and answers with "= ...". A request for
 * /ANY/CLIENT/read or /ANY/CLIENT/write makes one more call.
 */
public final class Bank {
  private static final int WORKERS_FOR_EACH_CLIENT = 4;

  private final Map<String, Teller> tellers = new LinkedHashMap<>();
  private final List<Thread> workers = new ArrayList<>();
  private final Random seeds;
  private volatile boolean open;

  private Bank(String[] args) {
    seeds = new Random(Long.parseLong(args[0]));
    for (int i = 1; i < args.length; i++) {
      String[] client = args[i].split("=", 2);
      tellers.put(client[0], new Teller(client[0], client[1]));
    }
  }

  public static void main(String[] args) throws Exception {
    Bank bank = new Bank(args);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    // Idle threads and connections would blur the census.
    server.setExecutor(request -> new Thread(request).start());
    server.createContext("/", bank::serve);
    server.start();
    Scanner commands = new Scanner(System.in, UTF_8);
    while (commands.hasNext()) {
      String answer =
          switch (commands.next()) {
            case "port" -> "" + server.getAddress().getPort();
            case "start" -> bank.start();
            case "stop" -> bank.stop();
            default -> census();
          };
      System.out.println("= " + answer);
    }
    System.exit(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String[] path = exchange.getRequestURI().getPath().split("/", -1);
      byte[] ending = tellers.get(path[2]).call(path[3].equals("write")).getBytes(UTF_8);
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(200, ending.length);
      exchange.getResponseBody().write(ending);
    }
  }

  private String start() {
    open = true;
    for (Teller teller : tellers.values()) {
      for (int i = 0; i < WORKERS_FOR_EACH_CLIENT; i++) {
        Random random = new Random(seeds.nextLong());
        workers.add(new Thread(() -> work(teller, random)));
      }
    }
    workers.forEach(Thread::start);
    return "started";
  }

  private String stop() throws InterruptedException {
    open = false;
    for (Thread worker : workers) {
      worker.join();
    }
    workers.clear();
    return "stopped";
  }

  private void work(Teller teller, Random random) {
    while (open) {
      teller.call(random.nextBoolean());
      LockSupport.parkNanos(random.nextInt(150_000_000));
    }
  }

  /** Threads, open descriptors (sockets among them) and KiB of live heap. */
  private static String census() {
    System.gc();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024;
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    int threads = ManagementFactory.getThreadMXBean().getThreadCount();
    return threads + " " + system.getOpenFileDescriptorCount() + " " + heap;
  }
}
