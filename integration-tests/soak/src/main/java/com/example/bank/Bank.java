package com.example.bank;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Scanner;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A busy application that takes commands on stdin: start, stop, crowd and census. It prints a line
 * for each operation as "kind id milliseconds outcome", and answers commands with "= ...".
 */
public final class Bank {
  private static final int TELLERS = 8;
  private static final int MESSENGERS = 12;

  private final Transfers transfers;
  private final Notices notices;
  private final Random seeds;
  private final AtomicLong ids = new AtomicLong();
  private final List<Thread> workers = new ArrayList<>();
  private volatile boolean open;

  private Bank(String database, String service, long seed) {
    transfers = new Transfers(database);
    notices = new Notices(service);
    seeds = new Random(seed);
  }

  public static void main(String[] args) throws Exception {
    Bank bank = new Bank(args[0], args[1], Long.parseLong(args[2]));
    Scanner commands = new Scanner(System.in, UTF_8);
    while (commands.hasNext()) {
      String answer =
          switch (commands.next()) {
            case "start" -> bank.start();
            case "stop" -> bank.stop();
            case "crowd" ->
                String.join(" ", bank.transfers.crowd()) + " " + bank.notices.crowd(2 * MESSENGERS);
            default -> census();
          };
      System.out.println("= " + answer);
    }
    System.exit(0);
  }

  private String start() {
    open = true;
    for (int i = 0; i < TELLERS + MESSENGERS; i++) {
      boolean teller = i < TELLERS;
      Random random = new Random(seeds.nextLong());
      workers.add(new Thread(() -> work(teller, random)));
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

  private void work(boolean teller, Random random) {
    while (open) {
      long id = ids.incrementAndGet();
      String kind = teller ? "transfer" : random.nextInt(3) == 0 ? "POST" : "GET";
      long start = System.nanoTime();
      String outcome;
      try {
        outcome =
            teller
                ? transfers.transfer(id, random)
                : notices.exchange(id, kind.equals("POST"), random);
      } catch (RuntimeException e) {
        e.printStackTrace();
        outcome = "unchecked " + describe(e);
      }
      long millis = (System.nanoTime() - start) / 1_000_000;
      System.out.println(kind + " " + id + " " + millis + " " + outcome);
      LockSupport.parkNanos(random.nextInt(60_000_000));
    }
  }

  /** Threads, open descriptors (sockets among them) and bytes of live heap. */
  private static String census() {
    System.gc();
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    return ManagementFactory.getThreadMXBean().getThreadCount()
        + " "
        + system.getOpenFileDescriptorCount()
        + " "
        + ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /** Starts the calls together and counts those that were not turned away at the door. */
  static String admittedAtOnce(List<Callable<?>> calls) throws InterruptedException {
    CyclicBarrier together = new CyclicBarrier(calls.size());
    AtomicInteger admitted = new AtomicInteger();
    List<Thread> threads = new ArrayList<>();
    for (Callable<?> call : calls) {
      threads.add(new Thread(() -> admitted.addAndGet(isAdmitted(together, call) ? 1 : 0)));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    return admitted.toString();
  }

  private static boolean isAdmitted(CyclicBarrier together, Callable<?> call) {
    try {
      together.await();
      call.call();
      return true;
    } catch (Exception e) {
      return describe(e).contains("timeout");
    }
  }

  /** The exception's type and the first two words of its message, with those of its causes. */
  static String describe(Throwable failure) {
    String words = String.valueOf(failure.getMessage()).replaceFirst("(?s)(\\S+ \\w+).*", "$1");
    String own = failure.getClass().getSimpleName() + " " + words.replace('\n', ' ');
    return failure.getCause() == null ? own : own + " <- " + describe(failure.getCause());
  }
}
