package io.seawall.client.http;

import java.io.IOException;
import java.net.ProtocolException;

/**
 * Keeps an attempt's stage up to date during an upload: on the network within a write, and local
 * between writes. So a slow or failing source is not blamed on the destination.
 */
public final class UploadStages {
  /** One write, flush or close of the client's stream. */
  public interface Write {
    void run() throws IOException;
  }

  private final Trail trail;
  private boolean networkFailed;

  /** From now until {@link #sourceEnded}, the time between writes is the source's. */
  public UploadStages(Trail trail) {
    this.trail = trail;
    trail.enter(Stage.LOCAL);
  }

  public void send(Write write) throws IOException {
    trail.enter(Stage.EXCHANGING);
    try {
      write.run();
    } catch (IOException e) {
      // That type says that the body does not have the length that it declared.
      networkFailed |= !(e instanceof ProtocolException);
      throw e;
    } finally {
      if (!networkFailed) {
        trail.enter(Stage.LOCAL);
      }
    }
  }

  /** A source that hides the failure, as a {@code PrintWriter} does, still returns normally. */
  public boolean hasFailed() {
    return networkFailed;
  }

  public void sourceEnded() {
    trail.enter(Stage.EXCHANGING);
  }
}
