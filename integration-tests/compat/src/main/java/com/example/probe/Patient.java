package com.example.probe;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.http.HttpClient;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Makes calls, and makes its own JVM sick. It takes a command on each line, and answers each. */
public final class Patient {
  private static final List<Caller> CALLERS = new ArrayList<>();
  private static Object[] hoard;
  private static boolean takesThreads;

  private Patient() {}

  public static void main(String[] arguments) throws Exception {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      System.out.println(obey(line.split(" ", -1)));
    }
    System.exit(0);
  }

  private static Object obey(String[] words) throws Exception {
    switch (words[0]) {
      case "start":
        CALLERS.add(new Caller(words[1], words[2]));
        return daemon(CALLERS.get(CALLERS.size() - 1));
      case "outcome":
        return CALLERS.remove(0).awaitOutcome();
      case "take-threads":
        takesThreads = true;
        return takeThreads();
      case "fill-heap":
        fillHeap(Long.parseLong(words[1]));
        return "emptied";
      case "fill-stderr":
        return daemon(Patient::fillStderr);
      case "chain":
        return chain(Integer.parseInt(words[1]), words[2]);
      case "call-at-exit":
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Probe.outcome("Url", words[1])));
        return "added";
      case "flush-at-exit":
        // As java.util.logging does.
        Runtime.getRuntime().addShutdownHook(new Thread(System.err::flush));
        return "added";
      default:
        throw new IllegalArgumentException(words[0]);
    }
  }

  private static String daemon(Runnable task) {
    try {
      Thread thread = new Thread(task);
      thread.setDaemon(true);
      thread.start();
      return "started";
    } catch (OutOfMemoryError atTheLimit) {
      return "refused";
    }
  }

  /** Takes the room that any thread has left as it ended. */
  private static String takeThreads() {
    String last = "started";
    for (int i = 0; i < 10 && last.equals("started"); i++) {
      last = daemon(Patient::stay);
    }
    return last;
  }

  private static void stay() {
    while (true) {
      LockSupport.park();
    }
  }

  /** Takes every byte that it can get, for this long. */
  private static void fillHeap(long millis) {
    long end = System.nanoTime() + millis * 1_000_000;
    LockSupport.parkNanos(1);
    for (int size = 1 << 20; System.nanoTime() - end < 0; ) {
      try {
        hoard = new Object[] {hoard, new byte[size]};
      } catch (OutOfMemoryError full) {
        LockSupport.parkNanos(size == 0 ? 200_000_000 : 0);
        size /= 16;
      }
    }
    hoard = null;
  }

  private static void fillStderr() {
    try {
      new FileOutputStream(FileDescriptor.err).write(new byte[2 << 20]);
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Each callback waits until all have begun, and then for a second call. Counts its timeouts. */
  private static long chain(int calls, String address) {
    HttpClient client = HttpClient.newHttpClient();
    Thread main = Thread.currentThread();
    CountDownLatch begun = new CountDownLatch(calls);
    List<CompletableFuture<String>> all = new ArrayList<>();
    for (int i = 0; i < calls; i++) {
      all.add(
          send(client, address)
              .thenApply(
                  first -> {
                    begun.countDown();
                    // On a slow machine the call may be over before this is attached.
                    if (!Thread.currentThread().equals(main)) {
                      await(begun);
                    }
                    return send(client, address).join();
                  }));
    }
    return all.stream().filter(second -> second.join().contains("seawall: timeout")).count();
  }

  private static CompletableFuture<String> send(HttpClient client, String address) {
    return client
        .sendAsync(Ways.Jdk.request(address), BodyHandlers.discarding())
        .handle((response, failure) -> String.valueOf(failure));
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * It needs no memory to tell its outcome, and never ends, which would leave room for a thread.
   */
  private static final class Caller implements Runnable {
    private final String way;
    private final String address;
    private volatile Object outcome;

    Caller(String way, String address) {
      this.way = way;
      this.address = address;
    }

    @Override
    public void run() {
      try {
        outcome = Probe.outcome(way, address);
      } catch (Error error) {
        outcome = error;
      }
      stay();
    }

    Object awaitOutcome() throws InterruptedException {
      for (int i = 0; i < 6000 && outcome == null; i++) {
        if (takesThreads) {
          takeThreads();
        }
        Thread.sleep(5);
      }
      return outcome == null ? way + " hangs" : outcome;
    }
  }
}
