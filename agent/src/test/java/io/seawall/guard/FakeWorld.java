package io.seawall.guard;

import io.seawall.client.http.StatusReplies;
import io.seawall.jvm.trace.Trace;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A fake clock, seeded randomness and a watchdog that the test drives. */
public final class FakeWorld implements GuardListener {
  public static final long MS = TimeUnit.MILLISECONDS.toNanos(1);

  /** Close to overflow, so that every test also crosses it. */
  private long now = Long.MAX_VALUE - 50 * MS;

  public final Watchdog watchdog = new Watchdog(() -> now, Runnable::run);
  public final Environment environment;
  public final List<BreakerState> breakerChanges = new CopyOnWriteArrayList<>();
  public final List<String> problems = new ArrayList<>();
  public double machineOffset;
  long cpuNanos;

  public FakeWorld(long seed) {
    environment =
        new Environment(
            watchdog,
            Runnable::run,
            new Random(seed)::nextDouble,
            () -> machineOffset,
            () -> cpuNanos,
            this);
  }

  public static List<Policy> policies(String yaml) {
    try {
      return PolicyReader.parse(yaml).policies;
    } catch (InvalidPolicyException e) {
      throw new AssertionError(e.problems().toString(), e);
    }
  }

  /** A policy with these sections, in YAML's flow style. */
  public static Policy policy(String sections) {
    return policies("policies: [{name: p, " + sections + "}]").get(0);
  }

  public Guard guard(String sections) {
    return guard(policy(sections));
  }

  public Guard guard(Policy policy) {
    return guard(policy, Destination.http("host", 80));
  }

  public Guard guard(Policy policy, Destination destination) {
    return new Guard(policy, destination, environment, null, null);
  }

  public long now() {
    return now;
  }

  /** Moves the clock without a look by the watchdog. */
  public void skip(long millis) {
    now = now + millis * MS;
  }

  public void advance(long millis) {
    // An alarm may wake a thread that advances too, and a watchdog is for one thread.
    synchronized (watchdog) {
      skip(millis);
      watchdog.scan();
    }
  }

  /** Advances a millisecond at a time, so that every alarm rings at its own time. */
  public void run(long millis) {
    for (long i = 0; i < millis; i++) {
      advance(1);
    }
  }

  /** Starts a call. Returns null if it is not admitted at once. */
  public static Permit admitted(Guard guard, Role role) {
    return admitted(guard, role, null);
  }

  public static Permit admitted(Guard guard, Role role, Deadline deadline) {
    Permit permit = guard.begin(role, deadline);
    if (permit.acquire().isDone() && !permit.hasEnded()) {
      return permit;
    }
    permit.end(Outcome.IGNORED);
    return null;
  }

  public static Permit admitted(Guard guard) {
    return admitted(guard, Role.CALL);
  }

  public static void answer(Permit permit, int status) {
    permit.answered(StatusReplies.of(status, permit.guard.written));
  }

  public static void calls(Guard guard, int count, Outcome outcome) {
    for (int i = 0; i < count; i++) {
      admitted(guard).end(outcome);
    }
  }

  @Override
  public void breakerChanged(Guard guard, BreakerState state, String reason) {
    breakerChanges.add(state);
  }

  @Override
  public void problem(Guard guard, Problem problem, @Nullable Trace trace) {
    synchronized (problems) {
      problems.add(problem.text());
    }
  }
}
