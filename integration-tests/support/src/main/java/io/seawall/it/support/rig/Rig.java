package io.seawall.it.support.rig;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * The applications that a group of tests shares: one for each client, started and warmed up when a
 * test first needs it.
 *
 * @param <C> what tells the applications apart, such as a client's version
 */
public final class Rig<C, A extends ForkedApplication> implements AutoCloseable {
  /** Starts the application for a client. */
  public interface Launcher<C, A> {
    A start(C client) throws Exception;
  }

  /** Loads the classes that a call needs, which on a busy machine can outlast a test's timeout. */
  public interface WarmUp<C, A> {
    void run(C client, A application) throws Exception;
  }

  /** Shared by all rigs, since they share the processors. */
  private static final ReadWriteLock STARTING = new ReentrantReadWriteLock();

  private final Launcher<C, A> launcher;
  private final WarmUp<C, A> warmUp;
  private final Map<C, Fork> forks = new ConcurrentHashMap<>();

  public Rig(Launcher<C, A> launcher, WarmUp<C, A> warmUp) {
    this.launcher = launcher;
    this.warmUp = warmUp;
  }

  public A application(C client) {
    Fork fork = forks.computeIfAbsent(client, key -> new Fork());
    if (!fork.isWarm) {
      STARTING.readLock().lock();
      try {
        fork.start(client);
      } finally {
        STARTING.readLock().unlock();
      }
      // Waits for the other JVMs that are starting, which would stall this test's timed calls.
      STARTING.writeLock().lock();
      try {
        fork.isWarm = true;
      } finally {
        STARTING.writeLock().unlock();
      }
    }
    return fork.application;
  }

  /** Asserts that each application that has been started is healthy. */
  public void assertHealthy() {
    started().forEach(ForkedApplication::assertHealthy);
  }

  @Override
  public void close() {
    started().forEach(ForkedApplication::close);
  }

  private List<A> started() {
    return forks.values().stream().map(fork -> fork.application).filter(Objects::nonNull).toList();
  }

  private final class Fork {
    private volatile A application;
    private volatile boolean isWarm;

    synchronized void start(C client) {
      try {
        if (application == null) {
          application = launcher.start(client);
          warmUp.run(client, application);
        }
      } catch (RuntimeException e) {
        // A missing JDK or server must still skip the test.
        throw e;
      } catch (Exception e) {
        throw new AssertionError("The application for " + client + " did not start", e);
      }
    }
  }
}
