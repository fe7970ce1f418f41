package io.seawall.inbound;

import static io.seawall.policy.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.guard.Attempt;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.hook.Invocation;
import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import io.seawall.route.Entrance;
import io.seawall.route.Routes;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Admits or refuses incoming requests, and puts their deadlines over the threads that serve them.
 */
public final class Doorkeeper {
  private static final Pattern MILLIS = Pattern.compile("[0-9]{1,9}");
  private static final long LONGEST_HEADER_NANOS = HOURS.toNanos(24);

  /** A request passes several hooks, and one server may hand it to another on the same thread. */
  private static final ThreadLocal<@Nullable Boolean> SERVING = new ThreadLocal<>();

  private final Routes routes;

  public Doorkeeper(Routes routes) {
    this.routes = routes;
  }

  /** Whether a request on this thread is still to be matched. */
  public boolean isWatching() {
    return routes.hasEntrances() && SERVING.get() == null;
  }

  public void handle(Request request, Invocation invocation) throws Throwable {
    Entrance entrance = routes.entrance(request.method(), request.path(), request.port());
    SERVING.set(true);
    try {
      if (entrance == null) {
        invocation.proceed();
      } else if (entrance.policy.limits.mode == Mode.OFF) {
        entrance.guard().passedOver();
        invocation.proceed();
      } else {
        admit(request, entrance.policy, entrance.guard());
      }
    } finally {
      SERVING.set(null);
    }
  }

  private static void admit(Request request, InboundPolicy policy, Guard guard) throws Throwable {
    Deadline deadline = deadlineOf(request, policy, guard.watchdog.now());
    Attempt attempt = guard.begin(Role.CALL);
    Problem refusal = attempt.admit().join();
    if (refusal != null) {
      long seconds = (NANOSECONDS.toMillis(policy.retryAfterNanos) + 999) / 1000;
      request.refuse(
          refusal.reason == Problem.Reason.RATE_LIMIT ? 429 : 503, Long.toString(seconds));
      return;
    }
    Visit visit = new Visit(attempt, deadline);
    try {
      Deadline.set(policy.limits.mode == Mode.ENFORCE ? deadline : null);
      request.serve(visit);
    } catch (Throwable thrown) {
      visit.end(Visit.FAILED);
      throw thrown;
    } finally {
      Deadline.set(null);
    }
  }

  private static @Nullable Deadline deadlineOf(Request request, InboundPolicy policy, long now) {
    String header = policy.deadlineHeader == null ? null : request.header(policy.deadlineHeader);
    long length = Math.min(policy.deadlineNanos, nanosIn(header));
    return length == NONE ? null : new Deadline(now, length, policy.deadlineNanos);
  }

  /** {@code NONE} for a value that is absent, malformed or huge. */
  static long nanosIn(@Nullable String header) {
    if (header == null || !MILLIS.matcher(header.trim()).matches()) {
      return NONE;
    }
    long nanos = MILLISECONDS.toNanos(Long.parseLong(header.trim()));
    return nanos <= LONGEST_HEADER_NANOS ? nanos : NONE;
  }
}
