package io.seawall.client.apacheasync.v5;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.jspecify.annotations.Nullable;

/** Stands before the application's consumer, which waits unless it owes the client capacity. */
final class Consumer5 implements AsyncDataConsumer {
  private final Attempt5 attempt;
  private final AsyncDataConsumer application;

  Consumer5(Attempt5 attempt, AsyncDataConsumer application) {
    this.attempt = attempt;
    this.application = application;
  }

  @Override
  public void updateCapacity(CapacityChannel channel) throws IOException {
    try {
      if (attempt.enter()) {
        attempt.inputIsWithheld(true);
        application.updateCapacity(
            increment -> {
              if (increment > 0) {
                attempt.inputIsWithheld(false);
              }
              channel.update(increment);
            });
      }
    } finally {
      attempt.leave();
    }
  }

  @Override
  public void consume(ByteBuffer source) throws IOException {
    attempt.received();
    try {
      if (attempt.enter()) {
        application.consume(source);
      }
    } finally {
      attempt.leave();
    }
  }

  @Override
  public void streamEnd(@Nullable List<? extends Header> trailers)
      throws HttpException, IOException {
    if (!attempt.isStopped() && attempt.bodyEnded(null)) {
      application.streamEnd(trailers);
    }
  }

  /** After a timeout the consumer must hear of that first, or it may take this for the end. */
  @Override
  public void releaseResources() {
    if (!attempt.isStopped()) {
      application.releaseResources();
    }
  }
}
