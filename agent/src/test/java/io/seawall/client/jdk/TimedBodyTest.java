package io.seawall.client.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.client.http.ScriptedCall;
import io.seawall.guard.FakeWorld;
import java.io.IOException;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;

class TimedBodyTest {
  private final List<String> events = new ArrayList<>();

  @Test
  void aReaderHearsOfATimeoutThatComesBeforeTheClientSubscribes() {
    ScriptedCall call = new ScriptedCall(new FakeWorld(1), "timeout: 1s", "GET", "silence");
    TimedBody body = new TimedBody(new Reader(), call.finish().latest);

    body.abort(new IOException("timeout"));
    assertThat(events).containsExactly("subscribed", "timeout");

    body.onSubscribe(new Connection());
    assertThat(events).containsExactly("subscribed", "timeout", "cancelled");
  }

  /** Like the JDK's stream, it is ready before it has a subscription. */
  private final class Reader implements BodySubscriber<Object> {
    @Override
    public CompletionStage<Object> getBody() {
      return CompletableFuture.completedFuture(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      events.add("subscribed");
    }

    @Override
    public void onNext(List<ByteBuffer> bytes) {
      events.add("bytes");
    }

    @Override
    public void onError(Throwable failure) {
      events.add(failure.getMessage());
    }

    @Override
    public void onComplete() {
      events.add("complete");
    }
  }

  private final class Connection implements Flow.Subscription {
    @Override
    public void request(long count) {
      events.add("requested");
    }

    @Override
    public void cancel() {
      events.add("cancelled");
    }
  }
}
