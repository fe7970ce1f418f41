package io.seawall.client.http;

import io.seawall.call.ThreadContext;
import java.io.IOException;
import java.net.SocketTimeoutException;

/** One blocking read of a response body. It returns -1 at the end. */
public interface BodyRead {
  long read() throws IOException;

  /** Reads under the attempt's clock. Our abort never passes for the end of the body. */
  static long timed(HttpAttempt<?> owner, BodyRead source) throws IOException {
    boolean inTime = owner.beginWait();
    long result = -1;
    ThreadContext thread = ThreadContext.current();
    Object listener = owner.claimSocketWaits(thread);
    try {
      if (inTime) {
        result = source.read();
      }
    } catch (SocketTimeoutException ownTimeout) {
      throw owner.stalled(ownTimeout) ? ownTimeout : owner.timeoutInBody();
    } catch (IOException e) {
      throw owner.bodyEnded(e) ? e : owner.timeoutInBody();
    } finally {
      thread.swapSocketListener(listener);
      inTime = owner.endWait();
    }
    if (!inTime) {
      throw owner.timeoutInBody();
    }
    owner.received();
    if (result < 0) {
      owner.bodyEnded(null);
    }
    return result;
  }
}
