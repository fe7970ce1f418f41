package io.seawall.monitor.measure;

import io.seawall.client.CallingClass;
import io.seawall.client.Frameworks;
import io.seawall.guard.Requester;
import io.seawall.jvm.Callers;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;
import io.seawall.monitor.report.Caller;
import java.lang.reflect.Proxy;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Names the application class on this thread's stack. It caps the JVM's walks for that. */
final class CallerFinder {
  private static final int SAMPLES_PER_SECOND = 200;
  private static final int SLOW_CALLS_PER_SECOND = 100;

  final LongSupplier clock;

  private final Sampler samples;
  private final Sampler slowCalls;

  /** A name, and never the class, which would keep a redeployed application in memory. */
  private final ClassValue<String> applicationNames =
      new ClassValue<String>() {
        @Override
        protected String computeValue(Class<?> type) {
          String name = type.getName();
          return Frameworks.includes(name) || Proxy.isProxyClass(type)
              ? ""
              : CallingClass.shown(name);
        }
      };

  CallerFinder(LongSupplier clock) {
    this.clock = clock;
    samples = new Sampler(SAMPLES_PER_SECOND, clock.getAsLong());
    slowCalls = new Sampler(SLOW_CALLS_PER_SECOND, clock.getAsLong());
  }

  /** Null if this call is not to be sampled. */
  @Nullable String sample(Sampler destinations, long now, Requester requester) {
    if (!maySample(destinations, now)) {
      return null;
    }
    String caller = Stacks.callerOf(requester, Stacks.ofThisThread());
    if (caller == null) {
      return Caller.UNKNOWN;
    }
    requester.madeBy(caller);
    return caller;
  }

  boolean maySample(Sampler destinations, long now) {
    return destinations.allows(now) && samples.allows(now);
  }

  /**
   * On a library's own thread this is the library's class, since nothing else tells which it is.
   */
  String ofConnect() {
    Class<?>[] stack = Callers.onThisThread();
    String application = applicationAmong(stack);
    for (int i = 0; i < stack.length && application.equals(Caller.UNKNOWN); i++) {
      ClassLoader loader = Privileged.loaderOf(stack[i]);
      if (!OwnClasses.isJdk(loader) && !stack[i].getName().startsWith("io.seawall.")) {
        return CallingClass.shown(stack[i].getName());
      }
    }
    return application;
  }

  String ofSlowCallOn(Thread other) {
    if (slowCalls.allows(clock.getAsLong())) {
      for (String name : Stacks.of(other)) {
        if (!Frameworks.includes(name)) {
          return CallingClass.shown(name);
        }
      }
    }
    return Caller.UNKNOWN;
  }

  /**
   * Unlike a sample, this never names a framework. A slow caller is suggested a policy of its own,
   * and one for a framework's class would also match all the fast calls that pass through it.
   */
  String ofSlowCall() {
    return slowCalls.allows(clock.getAsLong())
        ? applicationAmong(Callers.onThisThread())
        : Caller.UNKNOWN;
  }

  private String applicationAmong(Class<?>[] stack) {
    for (Class<?> type : stack) {
      String name = applicationNames.get(type);
      if (!name.isEmpty()) {
        return name;
      }
    }
    return Caller.UNKNOWN;
  }
}
