package io.seawall.client.http;

import io.seawall.call.ThreadContext;
import java.io.Closeable;
import java.io.IOException;

/** Something other than a read that can keep the application waiting for a response's body. */
public interface Blocking<T> {
  T run() throws IOException;

  /** Runs it under the attempt's clock. */
  static <T> T timed(HttpAttempt<?> owner, Blocking<T> action) throws IOException {
    try {
      if (owner.beginWait()) {
        return claiming(owner, action);
      }
    } catch (IOException e) {
      if (owner.bodyEnded(e)) {
        throw e;
      }
    } finally {
      owner.endWait();
    }
    throw owner.timeoutInBody();
  }

  /** Runs it within a wait that has begun, and leaves its socket to the attempt's timeout. */
  static <T> T claiming(HttpAttempt<?> owner, Blocking<T> action) throws IOException {
    ThreadContext thread = ThreadContext.current();
    Object listener = owner.claimSocketWaits(thread);
    try {
      return action.run();
    } finally {
      thread.swapSocketListener(listener);
    }
  }

  /**
   * Closes a body whose client may read the rest of it first. A timeout ends that wait, but is not
   * thrown: the application wanted no more of the body.
   */
  static void close(HttpAttempt<?> owner, Closeable body) throws IOException {
    owner.beginWait();
    try {
      claiming(
          owner,
          () -> {
            body.close();
            return body;
          });
    } catch (IOException e) {
      if (owner.bodyEnded(e)) {
        throw e;
      }
    } finally {
      owner.bodyEnded(null);
    }
  }
}
