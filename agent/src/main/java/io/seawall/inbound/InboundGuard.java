package io.seawall.inbound;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.call.ThreadContext;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.Watchdog;
import io.seawall.guard.route.InboundRoute;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import io.seawall.policy.InboundPolicy;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Admits or rejects incoming requests, and puts their deadlines over the threads that serve them.
 */
public final class InboundGuard {
  private static final Pattern MILLIS = Pattern.compile("[0-9]{1,9}");
  private static final long LONGEST_HEADER_NANOS = HOURS.toNanos(24);

  private final Routes routes;

  public InboundGuard(Routes routes) {
    this.routes = routes;
  }

  /** Whether a request on this thread is still to be matched. */
  public boolean isWatching(Invocation invocation) {
    return routes.hasInboundRoutes() && !invocation.context().servesRequest();
  }

  public void handle(Request request, Invocation invocation) throws Throwable {
    List<InboundRoute> inboundRoutes = routes.inboundRoutesOf(request);
    ThreadContext context = invocation.context();
    context.enterRequest();
    try {
      if (inboundRoutes.isEmpty()) {
        invocation.proceed();
      } else if (Guard.unlessOff(inboundRoutes.get(0).guard()) == null) {
        inboundRoutes.get(0).guard().passedOver();
        invocation.proceed();
      } else {
        admit(request, inboundRoutes, invocation);
      }
    } finally {
      context.leaveRequest();
    }
  }

  private static void admit(
      Request request, List<InboundRoute> inboundRoutes, Invocation invocation) throws Throwable {
    AdmittedRequest admitted = null;
    Deadline earliest = null;
    for (InboundRoute inboundRoute : inboundRoutes) {
      InboundPolicy policy = inboundRoute.policy;
      Guard guard = inboundRoute.guard();
      long now = guard.watchdog.now();
      Deadline deadline = deadlineOf(request, policy, now);
      Permit permit = guard.begin(Role.CALL, null);
      permit.timed().isFor(request);
      Problem rejection = permit.acquire().join();
      if (rejection != null) {
        if (admitted != null) {
          admitted.withdraw();
        }
        try {
          reject(request, policy, rejection, guard.watchdog);
        } catch (RuntimeException | Error fault) {
          // The handler must not run now: a client that was told to retry would double its write.
          Log.fault("a rejected request failed", invocation.deliberate(fault));
          throw fault;
        }
        return;
      }
      admitted = new AdmittedRequest(permit, deadline, admitted);
      if (guard.enforces()
          && deadline != null
          && (earliest == null || deadline.nanosLeft(now) < earliest.nanosLeft(now))) {
        earliest = deadline;
      }
    }
    invocation.context().setDeadline(earliest);
    serve(request, requireNonNull(admitted));
  }

  private static void reject(
      Request request, InboundPolicy policy, Problem rejection, Watchdog watchdog)
      throws IOException {
    long seconds = (NANOSECONDS.toMillis(policy.retryAfterNanos) + 999) / 1000;
    request.reject(
        rejection.reason == Problem.Reason.RATE_LIMIT ? 429 : 503,
        Long.toString(seconds),
        watchdog);
  }

  private static void serve(Request request, AdmittedRequest admitted) throws Throwable {
    try {
      request.serve(admitted);
    } catch (Throwable thrown) {
      admitted.end(AdmittedRequest.FAILED);
      throw thrown;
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
