package io.seawall.client.method;

import io.seawall.jvm.HelperThreads;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Our interrupts of one thread whose method is overdue. A thread has one flag for all, so the JDK
 * tells us who else sets it, and when the thread reaches a channel, which the flag would close for
 * everyone. The instance methods need the lock of the {@link MethodThread}.
 */
final class Interrupts {
  private static final Map<Thread, Interrupts> WATCHED = new ConcurrentHashMap<>();

  private final MethodThread owner;
  private int overruns;
  private volatile boolean sent;
  private volatile boolean passedOn;
  private volatile boolean applicationSent;

  Interrupts(MethodThread owner) {
    this.owner = owner;
  }

  /** It takes no lock, since any code may interrupt, whatever it holds. */
  static void comesTo(Thread target) {
    Interrupts watched = WATCHED.isEmpty() ? null : WATCHED.get(target);
    if (watched == null || HelperThreads.isATimer(Thread.currentThread())) {
      return;
    }
    if (target.equals(Thread.currentThread()) && watched.sent) {
      watched.passedOn = true;
    } else {
      watched.applicationSent = true;
    }
  }

  /**
   * A timer holds the lock from seeing the thread parked until it has interrupted. So a thread that
   * wakes just then finds the flag here, and not in the midst of its I/O.
   */
  static void keepFromChannel() {
    Interrupts watched = WATCHED.isEmpty() ? null : WATCHED.get(Thread.currentThread());
    if (watched != null) {
      synchronized (watched.owner) {
        watched.takeBack();
      }
    }
  }

  void watch() {
    if (overruns++ == 0) {
      WATCHED.put(owner.thread, this);
    }
  }

  boolean isWatching() {
    return overruns > 0;
  }

  /** On the thread itself. The method may have caught an interrupt that it took for ours. */
  void unwatch() {
    takeBack();
    boolean owed = sent && applicationSent;
    if (--overruns == 0) {
      WATCHED.remove(owner.thread);
      sent = false;
      passedOn = false;
      applicationSent = false;
    }
    if (owed) {
      owner.thread.interrupt();
    }
  }

  boolean sendIfParked() {
    if (!Park.holds(owner.thread) || owner.thread.isInterrupted()) {
      return false;
    }
    sent = true;
    owner.thread.interrupt();
    return true;
  }

  /** Whether the thread has set its own flag after ours, as code does that cannot throw it. */
  boolean wasPassedOn() {
    return passedOn;
  }

  /** On the thread itself. It asks second, since an interrupt is announced before it is made. */
  void takeBack() {
    if (sent && Thread.interrupted() && applicationSent) {
      owner.thread.interrupt();
    }
  }
}
