package io.seawall.it.http.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** One call: what the test ordered, and what the application has seen of it so far. */
public final class Job {
  private static final int BODY_SHOWN = 200;

  /** Once one is collected, OkHttp 5 may give its half-read connection to another call. */
  private static final Queue<InputStream> NEVER_READ = new ConcurrentLinkedQueue<>();

  static final File MISSING_FILE = new File("target/no-such-upload");

  final Fields order;
  final Fields seen = new Fields();
  final CountDownLatch stateRead = new CountDownLatch(1);
  private final CompletableFuture<Runnable> cancel = new CompletableFuture<>();
  private final StringBuilder text = new StringBuilder();
  private long length;
  private long start = System.nanoTime();
  private Thread caller;
  private boolean interruptWanted;

  Job(Fields order) {
    this.order = order;
  }

  String method() {
    return order.has("method") ? order.text("method") : "GET";
  }

  /** The response header that the test wants to see. */
  String markerHeader() {
    return order.has("marker") ? order.text("marker") : "X-Marker";
  }

  /** Calls with the same key share a client, and so its connections. */
  String clientKey() {
    // A port can come round again with another protocol.
    URI uri = URI.create(order.text("url"));
    return uri.getScheme()
        + uri.getPort()
        + order.flag("http2")
        + order.text("busy")
        + order.text("ownTimeouts")
        + order.text("interceptor")
        + order.text("then");
  }

  /** The request's body, or null if it has none. */
  byte[] upload() {
    if (order.flag("large")) {
      return Large.BYTES;
    }
    if (order.has("size")) {
      return new byte[order.number("size")];
    }
    return method().startsWith("P") ? order.text("body").getBytes(UTF_8) : null;
  }

  /**
   * The request's body as a stream that can be read once; a slow one yields four bytes a second.
   */
  InputStream uploadStream() {
    boolean slow = order.text("source").equals("slow");
    return new ByteArrayInputStream(upload()) {
      @Override
      public synchronized int read(byte[] buffer, int offset, int count) {
        if (slow) {
          LockSupport.parkNanos(MILLISECONDS.toNanos(250));
        }
        return super.read(buffer, offset, slow ? 1 : count);
      }
    };
  }

  /** Starts the clock, just before the client is called. */
  synchronized void begin() {
    caller = Thread.currentThread();
    start = System.nanoTime();
    if (interruptWanted) {
      caller.interrupt();
    }
  }

  synchronized long millis() {
    return NANOSECONDS.toMillis(System.nanoTime() - start);
  }

  void cancelWith(Runnable action) {
    cancel.complete(action);
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  synchronized void stop(String how) {
    if (how.equals("cancel")) {
      cancel.whenComplete((action, never) -> action.run());
    } else if (caller != null) {
      caller.interrupt();
    } else {
      interruptWanted = true;
    }
  }

  /** Fails as a bug in an application's interceptor or handler would, if that was ordered. */
  void crashIfOrdered() {
    if (order.text("crash").equals("error")) {
      throw new AssertionError("crash");
    }
    if (order.has("crash")) {
      throw new IllegalStateException("crash");
    }
  }

  /** The ordered tenant, which like a thread-local can be read only on the caller's thread. */
  synchronized String tenant() {
    return Thread.currentThread().equals(caller) ? order.text("tenant") : "nobody";
  }

  /** What the application's interceptor does with a request. */
  void interceptRequest() throws IOException {
    crashIfOrdered();
    if (order.text("interceptor").equals("refuses")) {
      throw new IOException("refused by the interceptor");
    }
    if (order.has("handOff")) {
      Classic.post(order.text("handOff"), order.text("body").getBytes(UTF_8));
    }
  }

  /** Whether the application's interceptor answers with what it has stored when a call fails. */
  boolean worksOffline() {
    return order.text("interceptor").equals("offline");
  }

  void interceptResponse() throws IOException {
    if (order.text("interceptor").equals("rejects")) {
      throw new IOException("rejected by the interceptor");
    }
  }

  /** The application has a password for the server on this port, and for no other. */
  boolean hasLoginFor(int port) {
    return order.number("login") == port;
  }

  /** Waits for a result that comes by future or callback, and throws its failure as it came. */
  static <T> T await(Future<T> result) throws Exception {
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception ? (Exception) e.getCause() : e;
    }
  }

  /** Tells the test of something that a client must never do, whenever it happens. */
  void complain(String complaint) {
    System.out.println(
        new Fields().put("complaint", complaint + ": " + order.text("url")).encode());
  }

  /** Reads and closes a body, or mistreats it in the way that was ordered. */
  void consume(InputStream body) throws IOException, InterruptedException {
    if (order.text("neglect").equals("leak")) {
      NEVER_READ.add(body);
      return;
    }
    try (InputStream in = body) {
      if (order.text("neglect").equals("close-twice")) {
        in.close();
        return;
      }
      byte[] buffer = new byte[8192];
      for (int count = read(in, buffer); count >= 0; count = read(in, buffer)) {
        received(buffer, count);
        dawdleOnce();
      }
    }
  }

  /** A patient reader takes a timeout for "nothing yet", as a socket allows. */
  private int read(InputStream in, byte[] buffer) throws IOException {
    try {
      return in.read(buffer);
    } catch (SocketTimeoutException e) {
      seen.put("timeouts", seen.number("timeouts") + 1);
      if (seen.number("timeouts") > order.number("patience")) {
        throw e;
      }
      return 0;
    }
  }

  /** A slow reader stops for a while after its first read. */
  void dawdleOnce() throws InterruptedException {
    int millis = order.number("dawdle");
    if (millis > 0) {
      order.put("dawdle", 0);
      Thread.sleep(millis);
    }
  }

  void received(String part) {
    received(part.getBytes(UTF_8));
  }

  void received(byte[] part) {
    received(part, part.length);
  }

  private synchronized void received(byte[] part, int count) {
    text.append(
        new String(part, 0, (int) Math.min(count, Math.max(0, BODY_SHOWN - length)), UTF_8));
    length += count;
  }

  synchronized void finish(Throwable failure) {
    caller = null;
    seen.put("id", order.text("id")).put("millis", millis());
    // Gives an interrupt that comes late the time to arrive.
    LockSupport.parkNanos(MILLISECONDS.toNanos(order.number("linger")));
    seen.put("body", text).put("length", length).put("interrupted", Thread.interrupted());
    if (failure != null) {
      describe(failure);
    }
    System.out.println(seen.encode());
  }

  private void describe(Throwable failure) {
    StringJoiner types = new StringJoiner(" ");
    StringJoiner messages = new StringJoiner("\n");
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      // The test cannot load a client's own classes, so it gets their nearest JDK type.
      Class<?> type = cause.getClass();
      while (!type.getName().startsWith("java")) {
        type = type.getSuperclass();
      }
      types.add(type.getName());
      messages.add(String.valueOf(cause.getMessage()));
    }
    seen.put("error", failure.getClass().getSimpleName())
        .put("types", types)
        .put("messages", messages);
  }

  /** More than the kernel's buffers hold. Apart, so that only a JVM that sends it pays for it. */
  private static final class Large {
    static final byte[] BYTES = new byte[16 << 20];
  }
}
