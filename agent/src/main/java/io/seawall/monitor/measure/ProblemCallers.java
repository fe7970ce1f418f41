package io.seawall.monitor.measure;

import io.seawall.client.CallingClass;
import io.seawall.client.Frameworks;
import io.seawall.guard.CallerNames;
import io.seawall.guard.Requester;
import io.seawall.jvm.Callers;
import io.seawall.jvm.OwnClasses;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Names the callers of timeouts and rejections, and caps what the JVM spends on that. */
public final class ProblemCallers implements CallerNames {
  /** A walk costs about as much as the rejection's exception. */
  static final int REJECTIONS_PER_SECOND = 500;

  /** The timer that reads another thread's stack has other timeouts to ring. */
  static final int OTHER_THREADS_PER_SECOND = 20;

  /** Healthy calls pay for these, where they are rare or slow. */
  static final int AHEAD_PER_SECOND = 100;

  private final LongSupplier clock;
  private final Sampler rejections;
  private final Sampler otherThreads;
  private final Sampler ahead;
  private volatile boolean isPrepared;

  public ProblemCallers(LongSupplier clock) {
    this.clock = clock;
    rejections = new Sampler(REJECTIONS_PER_SECOND, clock.getAsLong());
    ahead = new Sampler(AHEAD_PER_SECOND, clock.getAsLong());
    otherThreads = new Sampler(OTHER_THREADS_PER_SECOND, clock.getAsLong());
  }

  @Override
  public void prepare() {
    if (!isPrepared) {
      OwnClasses.initialize(Frameworks.class, CallingClass.class, Callers.class);
      isPrepared = true;
    }
  }

  @Override
  public @Nullable String of(Requester requester, boolean hasWaited) {
    try {
      List<String> frames =
          Stacks.isCalledByApplication(requester) ? null : stackOf(requester, hasWaited);
      return frames == null ? Stacks.callerOf(requester) : Stacks.callerOf(requester, frames);
    } catch (VirtualMachineError | LinkageError | SecurityException noName) {
      // The timeout or the rejection goes on.
      return null;
    }
  }

  @Override
  public void nameAhead(Requester requester) {
    try {
      if (Stacks.callerOf(requester) == null && ahead.allows(clock.getAsLong())) {
        requester.madeBy(Stacks.callerOf(requester, Stacks.ofThisThread()));
      }
    } catch (VirtualMachineError | LinkageError | SecurityException noName) {
      // The call goes on.
    }
  }

  private @Nullable List<String> stackOf(Requester requester, boolean hasWaited) {
    Thread thread = requester.blockedThread();
    if (thread == Thread.currentThread()) {
      return hasWaited || rejections.allows(clock.getAsLong()) ? Stacks.ofThisThread() : null;
    }
    if (thread == null || !otherThreads.allows(clock.getAsLong())) {
      return null;
    }
    List<String> frames = Stacks.of(thread);
    // It may have gone on to other work meanwhile.
    return requester.blockedThread() == thread ? frames : null;
  }
}
