package io.seawall.client.reactor.adapter;

import io.seawall.client.Causes;
import io.seawall.client.http.Resends;
import io.seawall.client.http.TimedOutWrite;
import io.seawall.jvm.log.Log;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * One request through Spring Cloud Gateway, which would answer 500 for a failure of our making, and
 * whose Retry filter may be set to send a write again after any failure.
 */
final class ProxiedRequest {
  static final int UNAVAILABLE = 503;
  static final int GATEWAY_TIMEOUT = 504;

  private final Class<?> gateway;
  private @Nullable Throwable ours;
  private int status;
  private @Nullable String timedOutWrite;
  private @Nullable Throwable writesTimeout;

  private ProxiedRequest(Class<?> gateway) {
    this.gateway = gateway;
  }

  /** {@code filters} are all that Gateway does for one request. */
  static Mono<?> around(Mono<?> filters, Class<?> gateway) {
    ProxiedRequest request = new ProxiedRequest(gateway);
    return filters
        .onErrorMap(request::withStatus)
        .contextWrite(context -> context.put(ProxiedRequest.class, request));
  }

  static @Nullable ProxiedRequest in(Context context) {
    return context.getOrDefault(ProxiedRequest.class, null);
  }

  /** If this failure ends the request, that is answered with this status. */
  synchronized void answers(Throwable failure, int withStatus) {
    ours = failure;
    status = withStatus;
  }

  /** {@code timeout} is the engine's exception, and {@code shown} the one that Gateway gets. */
  synchronized void timedOut(ReactorCall call, Throwable timeout, Throwable shown) {
    answers(shown, GATEWAY_TIMEOUT);
    TimedOutWrite write = Resends.behind(timeout);
    if (write != null && !write.hasIdempotencyKey()) {
      timedOutWrite = nameOf(call);
      writesTimeout = shown;
    }
  }

  /** The timeout of the write that this call would double, at whichever host. */
  synchronized @Nullable Throwable timeoutRepeatedBy(ReactorCall call) {
    if (writesTimeout == null || !nameOf(call).equals(timedOutWrite)) {
      return null;
    }
    answers(writesTimeout, GATEWAY_TIMEOUT);
    return writesTimeout;
  }

  private static String nameOf(ReactorCall call) {
    return call.method() + " " + call.path();
  }

  private synchronized Throwable withStatus(Throwable failure) {
    if (ours == null || !Causes.of(failure).contains(ours)) {
      return failure;
    }
    try {
      Class<?> type =
          Class.forName(
              "org.springframework.web.server.ResponseStatusException",
              true,
              gateway.getClassLoader());
      // No reason, since an error page may show that, and ours names the host behind the gateway.
      return type.isInstance(failure)
          ? failure
          : (Throwable)
              type.getConstructor(int.class, String.class, Throwable.class)
                  .newInstance(status, null, failure);
    } catch (ReflectiveOperationException fault) {
      Log.fault("a gateway answers 500 in place of " + status, fault);
      return failure;
    }
  }
}
