package io.seawall.client.feign.adapter;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.feign.FeignHooks.Operation;
import io.seawall.client.http.Resends;
import io.seawall.client.http.TimedOutWrite;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps Feign from sending a write again after our timeout, unless the server can recognise it. */
public final class FeignAdapter implements Adapter {
  /** By the request's template, which all sendings of one call share. */
  private final WeakIdentityMap<Object, TimedOutWrite> timedOut = new WeakIdentityMap<>();

  public FeignAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object first = invocation.arguments()[0];
    switch ((Operation) invocation.operation()) {
      case SEND:
        return send(invocation, first);
      case SEND_ASYNC:
        IOException rejection = rejectionOf(first);
        return rejection == null ? invocation.proceed() : failedWith(rejection);
      case RETRY:
        if (first != null && Resends.needWatching() && !allowsRetryAfter((Throwable) first)) {
          // As from a retryer that has no attempts left.
          throw invocation.deliberate((Throwable) first);
        }
        return invocation.proceed();
    }
    throw new AssertionError();
  }

  private @Nullable Object send(Invocation invocation, Object request) throws Throwable {
    IOException rejection = rejectionOf(request);
    if (rejection != null) {
      throw invocation.deliberate(rejection);
    }
    if (Resends.needWatching()) {
      // Discards the timeout that an earlier call may have left on this thread.
      Resends.takeLatest();
    }
    try {
      return invocation.proceed();
    } finally {
      TimedOutWrite write = Resends.needWatching() ? Resends.takeLatest() : null;
      Object template = write == null ? null : templateOf(request);
      if (write != null && template != null) {
        timedOut.put(template, write);
      }
    }
  }

  private boolean allowsRetryAfter(Throwable failure) {
    Object template = templateOf(ask(failure, "request"));
    TimedOutWrite write = Resends.behind(failure);
    if (write == null && template != null) {
      write = timedOut.get(template);
    }
    if (write == null) {
      return true;
    }
    // Without a template we could not check that the resend keeps the key.
    if (template == null || !write.hasIdempotencyKey()) {
      return false;
    }
    timedOut.put(template, write);
    return true;
  }

  /** Feign's interceptors run again for a resend, and may give it another key. */
  private @Nullable IOException rejectionOf(Object request) {
    Object template = Resends.needWatching() ? templateOf(request) : null;
    TimedOutWrite earlier = template == null ? null : timedOut.get(template);
    return earlier == null || earlier.isRecognisableBy(name -> header(request, name))
        ? null
        : Resends.forbidAfter(new SocketTimeoutException(earlier.timeout().message()));
  }

  @SuppressWarnings("unchecked")
  private static @Nullable String header(Object request, String name) {
    Map<String, Collection<String>> headers =
        (Map<String, Collection<String>>) ask(request, "headers");
    return headers == null
        ? null
        : headers.entrySet().stream()
            .filter(header -> header.getKey().equalsIgnoreCase(name))
            .flatMap(header -> header.getValue().stream())
            .collect(Collectors.joining(","));
  }

  private static @Nullable Object templateOf(@Nullable Object request) {
    return ask(request, "requestTemplate");
  }

  /** Null in a version of Feign that has no such getter. */
  private static @Nullable Object ask(@Nullable Object target, String getter) {
    try {
      return target == null ? null : target.getClass().getMethod(getter).invoke(target);
    } catch (ReflectiveOperationException tooOld) {
      return null;
    }
  }

  private static CompletableFuture<?> failedWith(IOException failure) {
    CompletableFuture<?> future = new CompletableFuture<>();
    future.completeExceptionally(failure);
    return future;
  }
}
