package com.example.reactive;

import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.util.concurrent.locks.LockSupport;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;
import reactor.netty.http.HttpResources;

/** BlockHound and Netty's leak detection. Both report on stderr. */
final class Detectors {
  private Detectors() {}

  static void install() {
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
    // It only prints, since the agent would contain an error, and the test might never hear of it.
    BlockHound.install(
        builder ->
            builder.blockingMethodCallback(
                method -> new BlockingOperationError(method).printStackTrace()));
  }

  /** "misbehave" gives each detector something to find. Any order makes Netty look for leaks. */
  static void obey(String order) throws Exception {
    if (order.equals("misbehave")) {
      HttpResources.get().onClient(true).submit(() -> LockSupport.parkNanos(1)).get();
      // Several, since Netty's recycler may still refer to the first.
      for (int i = 0; i < 10; i++) {
        ByteBufAllocator.DEFAULT.buffer();
      }
    }
    for (int i = 0; i < 3; i++) {
      System.gc();
      Thread.sleep(100);
      // A leak is reported as a later buffer is allocated.
      ByteBufAllocator.DEFAULT.buffer().release();
    }
  }
}
