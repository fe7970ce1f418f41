package io.seawall.it.twin.app.http;

import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** A call through a client that pushes its response at a consumer, and ends it by a future. */
abstract class PushedCall implements Driver.Call {
  private final CompletableFuture<Driver.Response> head = new CompletableFuture<>();
  private final CompletableFuture<Future<?>> future = new CompletableFuture<>();
  private final CompletableFuture<Void> calledBack = new CompletableFuture<>();
  private final List<String> endings = new CopyOnWriteArrayList<>();

  /** Hands the request to the client. */
  abstract Future<?> start() throws IOException;

  /** The body throws whatever the future does, in the place of its end. */
  final void answered(
      int status, Map<String, List<String>> headers, String details, InputStream buffer) {
    InputStream body =
        new FilterInputStream(buffer) {
          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int count;
            try {
              count = in.read(bytes, offset, length);
            } catch (IOException aborted) {
              count = -1;
            }
            if (count < 0) {
              awaitEnd();
            }
            return count;
          }
        };
    Closeable release =
        () -> {
          if (!future.join().isDone()) {
            body.readAllBytes();
          }
        };
    head.complete(new Driver.Response(status, headers, details, body, release));
  }

  final void calledBack(String how) {
    endings.add(how);
    calledBack.complete(null);
    head.complete(null);
  }

  private void awaitEnd() throws IOException {
    try {
      future.join().get();
    } catch (ExecutionException | InterruptedException e) {
      throw new IOException(e);
    }
  }

  @Override
  public final Driver.Response execute() throws Exception {
    future.complete(start());
    Driver.Response response = head.get();
    if (response == null) {
      awaitEnd();
    }
    return response;
  }

  @Override
  public final void cancel() {
    future.join().cancel(true);
  }

  @Override
  public final String state() {
    calledBack.join();
    return "cancelled %s, called back %s".formatted(future.join().isCancelled(), endings);
  }
}
