package io.seawall.client.reactor.adapter;

import io.seawall.jvm.Callers;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Carries the classes that assemble a call to whichever thread subscribes to it. As on a stack, a
 * call that is made within another has that one's callers too.
 */
final class Assembly {
  private Assembly() {}

  /** The {@code Mono} or {@code Flux}, with the classes on this stack in its context. */
  static Object withCallers(Object call) {
    Class<?>[] callers = Callers.onThisThread();
    return call instanceof Mono
        ? ((Mono<?>) call).contextWrite(context -> adding(callers, context))
        : ((Flux<?>) call).contextWrite(context -> adding(callers, context));
  }

  /** Null if no policy named a class when the call was assembled. */
  static Class<?> @Nullable [] callersIn(Context context) {
    return context.getOrDefault(Callers.class, null);
  }

  private static Context adding(Class<?>[] callers, Context context) {
    Class<?>[] outer = callersIn(context);
    if (outer == null) {
      return context.put(Callers.class, callers);
    }
    // A set, since calls may nest as deep as a listing has pages.
    Set<Class<?>> all = new HashSet<>(Arrays.asList(outer));
    Collections.addAll(all, callers);
    return context.put(Callers.class, all.toArray(new Class<?>[0]));
  }
}
