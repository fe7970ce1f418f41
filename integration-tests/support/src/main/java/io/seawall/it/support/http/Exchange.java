package io.seawall.it.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** One request as the server saw it, and the means to answer it in any protocol. */
public abstract class Exchange {
  private final Connection connection;
  private final Map<String, String> head;
  private final long arrivedAt = System.nanoTime();
  private final CountDownLatch over = new CountDownLatch(1);
  private volatile boolean abandoned;
  final ByteArrayOutputStream received = new ByteArrayOutputStream();

  /** The head holds the headers in lower case, with HTTP/2's ":method" and ":path". */
  Exchange(Connection connection, Map<String, String> head) {
    this.connection = connection;
    this.head = head;
  }

  public Connection connection() {
    return connection;
  }

  public String method() {
    return head.get(":method");
  }

  /** The path and the query. */
  public String target() {
    return head.get(":path");
  }

  public String header(String name) {
    return head.get(name.toLowerCase(Locale.ROOT));
  }

  public Map<String, String> head() {
    return Map.copyOf(head);
  }

  /** As much of the request's body as has arrived. */
  public String body() {
    return received.toString(UTF_8);
  }

  public Duration arrivedAfter(Exchange earlier) {
    return Duration.ofNanos(arrivedAt - earlier.arrivedAt);
  }

  /** Whether the server is still working on it. */
  public boolean isOpen() {
    return over.getCount() > 0;
  }

  /** Whether the client closed the socket or reset the stream before the answer was complete. */
  public boolean wasAbandoned() {
    return abandoned;
  }

  /** Sends the status and headers, each written as "Name: value". */
  public abstract void respond(int status, String... headers) throws IOException;

  /** Sends a head that never ends, one header after each pause. */
  public abstract void dripHead(long pauseMillis) throws IOException, InterruptedException;

  public abstract void write(byte[] part) throws IOException, InterruptedException;

  public void write(String part) throws IOException, InterruptedException {
    write(part.getBytes(UTF_8));
  }

  /** Resets the socket, or on HTTP/2 the stream. */
  public void reset() throws IOException {
    over.countDown();
    sendReset();
  }

  /** Waits, and throws if the client leaves meanwhile. */
  public void pause(long millis) throws IOException, InterruptedException {
    if (over.await(millis, MILLISECONDS)) {
      throw new IOException("The client has left");
    }
  }

  /** Waits until the client leaves. */
  public void hang() throws InterruptedException {
    over.await();
  }

  abstract void sendReset() throws IOException;

  abstract void sendEnd() throws IOException;

  void end() throws IOException {
    if (isOpen()) {
      over.countDown();
      sendEnd();
    }
  }

  synchronized void abandon() {
    if (isOpen()) {
      abandoned = true;
      over.countDown();
    }
  }
}
