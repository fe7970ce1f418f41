package io.seawall.it.http.app;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/**
 * One call through a client that pushes its response at a consumer. It turns that into a stream,
 * asks for more only when the reader does, and complains of any part that ends twice.
 */
final class Pipe extends InputStream {
  /** Runs the application's steps that come later, as a slow source's do. */
  static final ScheduledExecutorService LATER = Executors.newSingleThreadScheduledExecutor();

  private final Job job;
  private final CompletableFuture<Void> head = new CompletableFuture<>();
  private final CompletableFuture<Void> callback = new CompletableFuture<>();
  private final Set<String> ended = ConcurrentHashMap.newKeySet();
  private final Queue<ByteBuffer> parts = new ArrayDeque<>();
  private Runnable resume;
  private boolean closed;

  Pipe(Job job) {
    this.job = job;
  }

  void answered(int status, String marker) {
    // HttpClient 5's own retry gives a consumer a second response if the first one breaks.
    if (!job.order.has("ownRetries")) {
      ends("the head");
    }
    job.seen.put("status", status).put("marker", marker);
    head.complete(null);
  }

  synchronized void add(ByteBuffer source) {
    if (ended.contains("the consumer")) {
      job.complain("bytes after the consumer's end");
    }
    byte[] part = new byte[source.remaining()];
    source.get(part);
    if (part.length > 0 && !closed) {
      parts.add(ByteBuffer.wrap(part));
    }
    notifyAll();
  }

  /** The consumer has stopped the input. This starts it again. */
  synchronized void resumeWith(Runnable step) {
    resume = step;
    if (closed) {
      step.run();
    }
    notifyAll();
  }

  void ends(String part) {
    if (!ended.add(part)) {
      job.complain(part + " ended twice");
    }
  }

  /** The client's callback, with null for a success. */
  synchronized void calledBack(Exception failure) {
    ends("the callback");
    if (failure == null) {
      callback.complete(null);
    } else {
      callback.completeExceptionally(new ExecutionException(failure));
    }
    head.complete(null);
    notifyAll();
  }

  /** Reads the response as ordered, and throws what the client's future does. */
  void finish(Future<?> future) throws Exception {
    try {
      head.get();
      Classic.read(this, job);
      if (job.order.has("neglect")) {
        return;
      }
      Job.await(future);
      if (future.isCancelled()) {
        // An old version's future returns null.
        throw new CancellationException();
      }
      Job.await(callback);
    } catch (CancellationException e) {
      job.seen.put("canceled", future.isCancelled());
      throw new IOException(e);
    } catch (InterruptedException | InterruptedIOException e) {
      if (!future.isDone()) {
        close();
      }
      throw e;
    } finally {
      job.seen.put("ended", String.join(", ", new TreeSet<>(ended)));
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public synchronized int read(byte[] buffer, int offset, int length) throws IOException {
    while (parts.isEmpty() && !callback.isDone()) {
      askForMore();
      try {
        wait();
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
    }
    ByteBuffer part = parts.peek();
    if (part == null) {
      return -1;
    }
    int count = Math.min(length, part.remaining());
    part.get(buffer, offset, count);
    if (!part.hasRemaining()) {
      parts.remove();
    }
    return count;
  }

  /** The rest of the body is read and dropped. */
  @Override
  public synchronized void close() {
    closed = true;
    askForMore();
  }

  private void askForMore() {
    if (resume != null) {
      LATER.execute(resume);
      resume = null;
    }
  }
}
