package io.seawall.monitor.drill;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Guard;
import io.seawall.monitor.drill.Findings.Bystander;
import io.seawall.monitor.drill.Findings.Flow;
import io.seawall.policy.Durations;
import io.seawall.policy.destination.Address;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a drill comes to, in figures and in words. */
public final class Verdict {
  /** The name is the first word of the verdict's last lines. */
  public enum Result {
    PASS,
    FAIL,
    UNPROVEN
  }

  public final Result result;
  public final List<String> lines = new ArrayList<>();

  private final Address server;
  private final Findings found;

  Verdict(Address server, Findings found) {
    this.server = server;
    this.found = found;
    String doubt = found.heldAWrite ? doubt() : whyNothingWasHeld();
    Set<String> faults = found.heldAWrite ? faults() : new LinkedHashSet<>();
    if (found.heldAWrite) {
      addFigures();
    }
    if (!faults.isEmpty()) {
      result = Result.FAIL;
      faults.forEach(fault -> lines.add("FAIL: " + fault));
    } else if (doubt != null) {
      result = Result.UNPROVEN;
      lines.add("UNPROVEN: " + doubt);
    } else {
      result = Result.PASS;
      lines.add("PASS: every caller was freed in time, and calls recovered by themselves.");
    }
  }

  private String whyNothingWasHeld() {
    if (found.slippedPast > 0) {
      return cannotBeDrilled();
    }
    return found.calls > 0 || found.refusals > 0
        ? "no call got as far as writing to " + server + ". Drill it while it is healthy."
        : noCall();
  }

  private String noCall() {
    return "no call was made to "
        + server
        + " during the stall. Drill under load."
        + (found.others.isEmpty()
            ? ""
            : " Calls went to " + String.join(", ", found.others.keySet()) + ".");
  }

  private String cannotBeDrilled() {
    return "this client cannot be drilled: "
        + count(found.slippedPast, "call")
        + " got an answer during the stall. Its bytes pass the JDK's sockets by, as with Netty's"
        + " native transport, or go to a proxy or another address, or a cache answers.";
  }

  private @Nullable String doubt() {
    if (found.slippedPast > 0) {
      return cannotBeDrilled();
    }
    if (found.calls == 0) {
      // It may have been a keep-alive or a close, as well as a request.
      return noCall() + " Bytes were written all the same." + howToCover();
    }
    if (found.recovery == Findings.NEVER) {
      return "no call was made after the stall. Keep the load on to the end; if it was on, see with status where the callers are stuck.";
    }
    return found.freed > 0
        ? null
        : "no call began early enough to reach its timeout. Drill under load, or raise --for.";
  }

  private Set<String> faults() {
    Set<String> faults = new LinkedHashSet<>();
    found.limits.forEach(
        (guard, limit) -> {
          String fault = faultOf(guard, limit);
          if (fault != null) {
            faults.add(fault);
          }
        });
    boolean neverFreed =
        found.longestWait > found.stall * 0.95 || (found.timeouts > 0 && found.freed <= 0);
    if (!found.unguardedCallers.isEmpty()) {
      faults.add(
          String.join(", ", found.unguardedCallers)
              + " waited on a socket to "
              + server
              + " that no policy times."
              + howToCover());
    } else if (faults.isEmpty() && neverFreed && found.timeouts > 0) {
      faults.add(
          "tries timed out, but retries or a queue kept callers waiting to the end of the stall."
              + " Set timeout.total, or raise --for.");
    } else if (faults.isEmpty() && neverFreed) {
      faults.add("a call waited through the whole stall. Lower timeout, or raise --for.");
    }
    if (found.calls > 0 && (staysBroken() || found.stillWaiting > 0)) {
      faults.add("calls had not recovered " + time(found.patience) + " after the stall: " + why());
    }
    return faults;
  }

  private boolean staysBroken() {
    long failures = found.lostConnectionsAfter + found.incomingFailuresAfter;
    return found.recovery == Findings.NEVER && (found.wasTriedAfter || failures > 0);
  }

  private String howToCover() {
    return " For a client that Seawall has no adapter for, add a policy with"
        + " match: {protocol: tcp, host: '"
        + server
        + "'} and a timeout, and let it connect anew.";
  }

  private @Nullable String faultOf(Guard guard, long limit) {
    String policy = "policy '" + guard.written.name + "'";
    if (Guard.isUnmatched(guard)) {
      return "calls to "
          + guard.destination
          + " match no policy, so Seawall does not free them. Add a policy with a timeout, or widen"
          + " a match.";
    }
    if (!guard.enforces()) {
      return policy + " is only observed, so it frees no caller. Set mode: enforce.";
    }
    if (limit == NONE) {
      return policy + " has no timeout, so callers wait as long as a stall lasts. Set timeout.";
    }
    if (limit >= found.stall) {
      return policy
          + " lets a try wait "
          + time(limit)
          + ", which a stall of "
          + Durations.format(found.stall)
          + " does not reach. Lower timeout, or raise --for.";
    }
    return found.overrun.contains(guard)
        ? "a call outlasted the "
            + time(limit)
            + " that "
            + policy
            + " allows it. Its timeout does not cover that wait; set timeout.attempt, and for a"
            + " socket name the port in match.host."
        : null;
  }

  private String why() {
    if (found.lostConnectionsAfter > 0) {
      return count(found.lostConnectionsAfter, "call")
          + " failed on a connection that had been closed. Make the pool validate its connections.";
    }
    if (found.stillWaiting > 0) {
      return count(found.stillWaiting, "call") + " from the stall never came back. Set timeout.";
    }
    if (found.refusalsAfter > 0 && found.failuresAfter == 0) {
      return "the breaker still refused them. Lower breaker.open.";
    }
    if (found.failuresAfter + found.incomingFailuresAfter > 0) {
      return count(found.failuresAfter, "call")
          + " and "
          + count(found.incomingFailuresAfter, "incoming request")
          + " failed. See that the client or its pool replaces a closed connection.";
    }
    return "none succeeded. See that the client or its pool is not stuck.";
  }

  private void addFigures() {
    row(
        "Calls in the stall",
        found.calls
            + ", with "
            + count(found.timeouts, "timeout")
            + " and "
            + count(found.refusals, "refusal"));
    row("Longest wait", found.longestWait == 0 ? "not seen" : time(found.longestWait));
    row("Most threads held", found.mostThreads + ", by " + count(found.mostCalls, "call"));
    row(
        "Time to recover",
        found.recovery != Findings.NEVER
            ? time(found.recovery)
            : found.calls > 0 && staysBroken() ? "over " + time(found.patience) : "not seen");
    row("Incoming requests", describe(found.incoming));
    if (found.others.isEmpty()) {
      row("Other destinations", "none seen");
    }
    String heading = "Other destinations";
    for (String name : found.others.keySet()) {
      row(heading, name + ": " + describe(found.others.get(name)));
      heading = "";
    }
    lines.add("");
  }

  private void row(String heading, String text) {
    lines.add(String.format("  %-20s%s", heading, text));
  }

  private String describe(@Nullable Bystander bystander) {
    return bystander == null || bystander.before.ended + bystander.during.ended == 0
        ? "none seen"
        : describe(bystander.during, found.stall)
            + " (before: "
            + describe(bystander.before, found.leadIn)
            + ")";
  }

  private static String describe(Flow flow, long nanos) {
    return flow.ended == 0
        ? "none"
        : String.format(
            Locale.ROOT,
            "%.1f/s, %d of %d failed, longest %s",
            flow.ended * 1e9 / nanos,
            flow.failed,
            flow.ended,
            time(flow.longest));
  }

  private static String time(long nanos) {
    return String.format(Locale.ROOT, nanos < 1e9 ? "%.2f s" : "%.1f s", nanos / 1e9);
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
