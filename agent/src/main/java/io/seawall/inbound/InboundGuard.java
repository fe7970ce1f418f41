package io.seawall.inbound;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.call.ThreadContext;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.guard.route.InboundRoute;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import io.seawall.policy.InboundPolicy;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Admits or rejects incoming requests, and puts their deadlines over the threads that serve them.
 */
public final class InboundGuard {
  private static final int MOST_DIGITS = 9;
  private static final long LONGEST_HEADER_NANOS = HOURS.toNanos(24);

  private final Routes routes;

  /** Writes a response. */
  public interface Answer {
    void send() throws IOException;
  }

  public InboundGuard(Routes routes) {
    this.routes = routes;
  }

  /** Whether a request on this thread is still to be matched. */
  public boolean isWatching(Invocation invocation) {
    return routes.hasInboundRoutes() && !invocation.context().servesRequest();
  }

  /** Serves or rejects a request that has a thread to itself. */
  public void handle(BlockingRequest request, Invocation invocation) throws Throwable {
    Verdict verdict = admit(request);
    ThreadContext context = invocation.context();
    Deadline outer =
        context.swapDeadline(
            verdict instanceof AdmittedRequest ? ((AdmittedRequest) verdict).deadline() : null);
    context.enterRequest();
    try {
      if (verdict == null) {
        invocation.proceed();
      } else if (verdict instanceof Rejection) {
        Rejection rejection = (Rejection) verdict;
        answer(
            invocation,
            () ->
                request.reject(rejection.status, rejection.retryAfterSeconds, rejection.watchdog));
      } else {
        serve(request, (AdmittedRequest) verdict);
      }
    } finally {
      context.leaveRequest();
      context.swapDeadline(outer);
    }
  }

  /**
   * Null if no policy applies. Inbound limits have no queue, so this never waits, and an event loop
   * may call it.
   */
  public @Nullable Verdict admit(IncomingRequest request) {
    List<InboundRoute> inboundRoutes = routes.inboundRoutesOf(request);
    if (!inboundRoutes.isEmpty() && Guard.unlessOff(inboundRoutes.get(0).guard()) == null) {
      inboundRoutes.get(0).guard().passedOver();
      return null;
    }
    AdmittedRequest admitted = null;
    for (InboundRoute inboundRoute : inboundRoutes) {
      Guard guard = inboundRoute.guard();
      Deadline deadline = deadlineOf(request, inboundRoute.policy, guard.watchdog.now());
      Permit permit = guard.begin(Role.CALL, null);
      permit.timed().isFor(request);
      Problem problem = permit.acquire().join();
      if (problem != null) {
        if (admitted != null) {
          admitted.abandon();
        }
        return new Rejection(problem, inboundRoute.policy, guard.watchdog);
      }
      admitted = new AdmittedRequest(permit, deadline, admitted);
    }
    return admitted;
  }

  /** Runs the real method with this deadline over the thread. */
  public static @Nullable Object proceedUnder(@Nullable Deadline deadline, Invocation invocation)
      throws Throwable {
    ThreadContext context = invocation.context();
    Deadline outer = context.swapDeadline(deadline);
    try {
      return invocation.proceed();
    } finally {
      context.swapDeadline(outer);
    }
  }

  /** Sends a rejection in the place of the real method. */
  public static void answer(Invocation invocation, Answer rejection) throws IOException {
    try {
      rejection.send();
    } catch (RuntimeException | Error fault) {
      // The handler must not run now: a client that was told to retry would double its write.
      Log.fault("a rejected request failed", invocation.deliberate(fault));
      throw fault;
    }
  }

  private static void serve(BlockingRequest request, AdmittedRequest admitted) throws Throwable {
    try {
      request.serve(admitted);
    } catch (Throwable thrown) {
      admitted.end(AdmittedRequest.FAILED);
      throw thrown;
    }
  }

  /** A caller's own deadline counts only under a policy that asks for deadlines. */
  private static @Nullable Deadline deadlineOf(
      IncomingRequest request, InboundPolicy policy, long now) {
    if (!policy.hasDeadline()) {
      return null;
    }
    String header = policy.deadlineHeader == null ? null : request.header(policy.deadlineHeader);
    long length = Math.min(policy.deadlineNanos, Math.min(nanosIn(header), request.callersNanos()));
    return length == NONE ? null : new Deadline(now, length, policy.deadlineNanos);
  }

  /** {@code NONE} for a value that is absent, malformed or huge. */
  static long nanosIn(@Nullable String header) {
    String digits = header == null ? "" : header.trim();
    if (digits.isEmpty() || digits.length() > MOST_DIGITS) {
      return NONE;
    }
    for (int i = 0; i < digits.length(); i++) {
      if (digits.charAt(i) < '0' || digits.charAt(i) > '9') {
        return NONE;
      }
    }
    long nanos = MILLISECONDS.toNanos(Long.parseLong(digits));
    return nanos <= LONGEST_HEADER_NANOS ? nanos : NONE;
  }
}
