package io.seawall.it.reach.app.call;

import java.util.concurrent.locks.ReentrantLock;

/** Apart from the methods that a policy names, so that the thread which holds it is not timed. */
final class Locks {
  private static final ReentrantLock LOCK = new ReentrantLock();

  private Locks() {}

  static void under(Runnable work) {
    LOCK.lock();
    try {
      work.run();
    } finally {
      LOCK.unlock();
    }
  }
}
