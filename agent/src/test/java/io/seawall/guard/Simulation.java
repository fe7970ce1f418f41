package io.seawall.guard;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/** Drives real guards against a model of a server, a millisecond at a time. */
final class Simulation {
  static final int REJECTED = -1;
  static final int TIMED_OUT = -2;

  /** Takes a request, and answers with a status later or never. */
  interface Server {
    void serve(IntConsumer reply);
  }

  /** Makes a call, and reports how it ended. A bad call is one that could never succeed. */
  interface Client {
    void call(Server server, boolean good, IntConsumer done);
  }

  record Call(long start, long end, int status, boolean good) {
    boolean succeeded() {
      return status == 200;
    }
  }

  final FakeWorld world;
  final Random random;
  final List<Call> calls = new ArrayList<>();

  /** When each attempt reached the server. */
  final List<Long> arrivals = new ArrayList<>();

  long now;

  /** By the millisecond at which they are due. */
  private final List<List<Runnable>> events = new ArrayList<>();

  Simulation(long seed) {
    world = new FakeWorld(seed);
    random = new Random(~seed);
  }

  void after(long millis, Runnable event) {
    int due = (int) (now + Math.max(1, millis));
    while (events.size() <= due) {
      events.add(null);
    }
    if (events.get(due) == null) {
      events.set(due, new ArrayList<>(4));
    }
    events.get(due).add(event);
  }

  /** From half to one and a half times this. */
  long around(long millis) {
    return Math.round(millis * (0.5 + random.nextDouble()));
  }

  Guard inbound(String keys) {
    try {
      var policy = PolicyReader.parse("inbound: [{name: all, " + keys + "}]").inbound.get(0);
      return world.guard(policy.limits, Destination.INBOUND);
    } catch (InvalidPolicyException e) {
      throw new AssertionError(e);
    }
  }

  Client under(Guard guard) {
    return (server, good, done) -> run(guard.begin(Role.CALL, null), server, good, done, REJECTED);
  }

  /** Calls at random moments, at this mean rate, for this long from now. */
  void load(Client client, Server server, double perSecond, long millis) {
    for (double at = gap(perSecond); at < millis; at += gap(perSecond)) {
      after((long) at, () -> call(client, server, true, () -> {}));
    }
  }

  void load(Guard guard, Server server, double perSecond, long millis) {
    load(under(guard), server, perSecond, millis);
  }

  void call(Client client, Server server, boolean good, Runnable then) {
    long start = now;
    client.call(
        reply -> {
          arrivals.add(now);
          server.serve(reply);
        },
        good,
        status -> {
          calls.add(new Call(start, now, status, good));
          then.run();
        });
  }

  void runFor(long millis) {
    for (long end = now + millis; now < end; ) {
      now++;
      world.advance(1);
      List<Runnable> due = now < events.size() ? events.set((int) now, null) : null;
      if (due != null) {
        due.forEach(Runnable::run);
      }
    }
  }

  /** The share of the calls begun in this period that meet the test. */
  double share(long from, long to, Predicate<Call> test) {
    return (double) count(from, to, test) / count(from, to, call -> true);
  }

  long count(long from, long to, Predicate<Call> test) {
    return calls.stream()
        .filter(call -> call.start >= from && call.start < to)
        .filter(test)
        .count();
  }

  long goodCallsLost() {
    return count(0, now, call -> call.good && !call.succeeded());
  }

  long arrivals(long from, long to) {
    return arrivals.stream().filter(time -> time >= from && time < to).count();
  }

  private double gap(double perSecond) {
    return random.nextExponential() * 1000 / perSecond;
  }

  private void run(Permit permit, Server server, boolean good, IntConsumer done, int statusSoFar) {
    permit.isFor(() -> good ? 0 : 1);
    var unused =
        permit
            .acquire()
            .thenAccept(
                rejection -> {
                  if (rejection == null) {
                    send(permit, server, good, done);
                  } else {
                    done.accept(statusSoFar);
                  }
                });
  }

  private void send(Permit permit, Server server, boolean good, IntConsumer done) {
    IntConsumer reply =
        status -> {
          if (!permit.hasEnded()) {
            end(permit, status);
            Permit next = status == 200 ? null : permit.retry(0, NONE);
            if (next == null) {
              done.accept(status);
            } else {
              run(next, server, good, done, status);
            }
          }
        };
    if (permit.allowanceNanos() != NONE) {
      after(permit.allowanceNanos() / MS, () -> reply.accept(TIMED_OUT));
    }
    server.serve(reply);
  }

  private static void end(Permit permit, int status) {
    boolean outgoing = !permit.guard.destination.equals(Destination.INBOUND);
    if (status != TIMED_OUT && outgoing) {
      FakeWorld.answer(permit, status);
    }
    boolean failed = status == TIMED_OUT || (!outgoing && status >= 500);
    permit.end(failed ? Outcome.FAILURE : Outcome.SUCCESS);
  }
}
