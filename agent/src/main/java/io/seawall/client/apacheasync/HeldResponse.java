package io.seawall.client.apacheasync;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.guard.Alarm;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * An error response that is kept from the application, since a retry or the fallback is to replace
 * it. It is read into memory, because the application gets it after all if the retry is rejected.
 */
final class HeldResponse extends Alarm {
  /** How long the retry waits for the body, so that the connection can be used again. */
  static final long PATIENCE_NANOS = MILLISECONDS.toNanos(100);

  private static final int MOST_BYTES = 1 << 20;

  /** The step that gives the application the response, or what has ended it. */
  final CompletableFuture<Runnable> outcome = new CompletableFuture<>();

  private final AsyncAttempt attempt;
  private final Consumer<byte[]> delivery;
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();

  HeldResponse(AsyncAttempt attempt, Consumer<byte[]> delivery) {
    super(attempt.permit.guard.watchdog);
    this.attempt = attempt;
    this.delivery = delivery;
  }

  /** Takes all that remains in the buffer. Returns false if the body is too long to keep. */
  boolean add(ByteBuffer source) {
    byte[] part = new byte[source.remaining()];
    source.get(part);
    body.write(part, 0, part.length);
    return body.size() <= MOST_BYTES;
  }

  void deliver() {
    delivery.accept(body.toByteArray());
  }

  void end(Runnable step) {
    disarm();
    outcome.complete(step);
  }

  @Override
  public void run() {
    attempt.permit.guard.callbacks().execute(attempt::offerHeld);
  }
}
