package io.seawall.client;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** For a blocking API that starts an asynchronous call, and then waits for its future. */
public final class FutureWaits {
  private FutureWaits() {}

  public static boolean holds(Thread thread) {
    Object blocker = LockSupport.getBlocker(thread);
    return blocker != null
        && blocker.getClass().getName().equals("java.util.concurrent.CompletableFuture$Signaller");
  }

  /** The frames, or none if the thread is outside that API and so waits for some other future. */
  public static List<String> framesIfWithin(String api, List<String> frames) {
    for (String name : frames) {
      if (name.startsWith(api)) {
        return frames;
      }
    }
    return Collections.emptyList();
  }
}
