package io.seawall.client.okhttp.adapter;

import io.seawall.client.http.BodyRead;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.Stage;
import java.io.IOException;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Source;

/**
 * A response's body where it comes off the network. It lies under whatever the interceptors and the
 * cache make of it, so the caller gets the very object that they return.
 */
final class NetworkBody extends ForwardingSource {
  private final HttpAttempt<?> owner;
  private volatile boolean handedOver;
  private volatile boolean over;

  NetworkBody(Source network, HttpAttempt<?> owner) {
    super(network);
    this.owner = owner;
  }

  /** From now on each read is a wait of its own. Returns false if none is left to make. */
  boolean handOver() {
    handedOver = true;
    return !over;
  }

  @Override
  public long read(Buffer sink, long most) throws IOException {
    if (handedOver) {
      return BodyRead.timed(owner, () -> delegate().read(sink, most));
    }
    owner.trail.enter(Stage.EXCHANGING);
    long count;
    try {
      count = super.read(sink, most);
    } catch (IOException failure) {
      over = true;
      owner.trail.broke(failure);
      throw failure;
    }
    over = count < 0;
    owner.progress();
    owner.trail.enter(Stage.LOCAL);
    return count;
  }

  @Override
  public void close() throws IOException {
    over = true;
    if (handedOver) {
      owner.bodyEnded(null);
    }
    super.close();
  }
}
