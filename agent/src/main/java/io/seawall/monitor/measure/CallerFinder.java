package io.seawall.monitor.measure;

import io.seawall.client.Frameworks;
import io.seawall.jvm.Callers;
import io.seawall.jvm.log.Text;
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
          int nested = name.indexOf('$', 1);
          return Frameworks.includes(name) || Proxy.isProxyClass(type)
              ? ""
              : DestinationMeter.bounded(
                  Text.printable(nested < 0 ? name : name.substring(0, nested)));
        }
      };

  CallerFinder(LongSupplier clock) {
    this.clock = clock;
    samples = new Sampler(SAMPLES_PER_SECOND, clock.getAsLong());
    slowCalls = new Sampler(SLOW_CALLS_PER_SECOND, clock.getAsLong());
  }

  /** Null if this call is not to be sampled. */
  @Nullable String sample(Sampler destinations, long now) {
    return destinations.allows(now) && samples.allows(now) ? walk() : null;
  }

  String ofSlowCall() {
    return slowCalls.allows(clock.getAsLong()) ? walk() : Caller.UNKNOWN;
  }

  private String walk() {
    for (Class<?> type : Callers.onThisThread()) {
      String name = applicationNames.get(type);
      if (!name.isEmpty()) {
        return name;
      }
    }
    return Caller.UNKNOWN;
  }
}
