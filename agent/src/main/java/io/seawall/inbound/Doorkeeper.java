package io.seawall.inbound;

import static io.seawall.policy.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.guard.Attempt;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.route.Entrance;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import java.io.IOException;
import java.util.List;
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
    List<Entrance> entrances = routes.entrancesOf(request);
    SERVING.set(true);
    try {
      if (entrances.isEmpty()) {
        invocation.proceed();
      } else if (entrances.get(0).policy.limits.mode == Mode.OFF) {
        entrances.get(0).guard().passedOver();
        invocation.proceed();
      } else {
        admit(request, entrances);
      }
    } finally {
      SERVING.set(null);
    }
  }

  private static void admit(Request request, List<Entrance> entrances) throws Throwable {
    Visit visit = null;
    Deadline earliest = null;
    for (Entrance entrance : entrances) {
      InboundPolicy policy = entrance.policy;
      Guard guard = entrance.guard();
      long now = guard.watchdog.now();
      Deadline deadline = deadlineOf(request, policy, now);
      Attempt attempt = guard.begin(Role.CALL);
      Problem refusal = attempt.admit().join();
      if (refusal != null) {
        if (visit != null) {
          visit.withdraw();
        }
        refuse(request, policy, refusal);
        return;
      }
      visit = new Visit(attempt, deadline, visit);
      if (policy.limits.mode == Mode.ENFORCE
          && deadline != null
          && (earliest == null || deadline.nanosLeft(now) < earliest.nanosLeft(now))) {
        earliest = deadline;
      }
    }
    serve(request, requireNonNull(visit), earliest);
  }

  private static void refuse(Request request, InboundPolicy policy, Problem refusal)
      throws IOException {
    long seconds = (NANOSECONDS.toMillis(policy.retryAfterNanos) + 999) / 1000;
    request.refuse(refusal.reason == Problem.Reason.RATE_LIMIT ? 429 : 503, Long.toString(seconds));
  }

  private static void serve(Request request, Visit visit, @Nullable Deadline deadline)
      throws Throwable {
    try {
      Deadline.set(deadline);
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
