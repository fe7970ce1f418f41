package io.seawall.guard;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.policy.settings.TimeoutSettings.NONE;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/** Drives real guards against a model of a server, a millisecond at a time. */
final class Simulation {
  static final int REFUSED = -1;
  static final int TIMED_OUT = -2;

  /** Takes a request, and answers with a status later or never. */
  interface Server {
    void serve(IntConsumer reply);
  }

  record Call(long start, long end, int status) {
    boolean succeeded() {
      return status == 200;
    }
  }

  final FakeWorld world;
  final Random random;
  final List<Call> calls = new ArrayList<>();

  /** When each try reached the server. */
  final List<Long> arrivals = new ArrayList<>();

  long now;
  private final TreeMap<Long, List<Runnable>> events = new TreeMap<>();

  Simulation(long seed) {
    world = new FakeWorld(seed);
    random = new Random(~seed);
  }

  void after(long millis, Runnable event) {
    events.computeIfAbsent(now + Math.max(1, millis), time -> new ArrayList<>()).add(event);
  }

  /** Calls at random moments, at this mean rate, for this long from now. */
  void load(Guard guard, Server server, double perSecond, long millis) {
    for (double at = gap(perSecond); at < millis; at += gap(perSecond)) {
      after((long) at, () -> run(guard.begin(Role.CALL, null), server, now, REFUSED));
    }
  }

  void runFor(long millis) {
    for (long end = now + millis; now < end; ) {
      now++;
      world.advance(1);
      List<Runnable> due = events.remove(now);
      if (due != null) {
        due.forEach(Runnable::run);
      }
    }
  }

  /** The share of the calls begun in this period that meet the test. */
  double share(long from, long to, Predicate<Call> test) {
    List<Call> begun =
        calls.stream().filter(call -> call.start >= from && call.start < to).toList();
    return (double) begun.stream().filter(test).count() / begun.size();
  }

  long arrivals(long from, long to) {
    return arrivals.stream().filter(time -> time >= from && time < to).count();
  }

  private double gap(double perSecond) {
    return random.nextExponential() * 1000 / perSecond;
  }

  private void run(Permit permit, Server server, long start, int statusSoFar) {
    var unused =
        permit
            .acquire()
            .thenAccept(
                refusal -> {
                  if (refusal == null) {
                    send(permit, server, start);
                  } else {
                    calls.add(new Call(start, now, statusSoFar));
                  }
                });
  }

  private void send(Permit permit, Server server, long start) {
    arrivals.add(now);
    IntConsumer reply =
        status -> {
          if (!permit.hasEnded()) {
            finish(permit, server, start, status);
          }
        };
    if (permit.allowanceNanos() != NONE) {
      after(permit.allowanceNanos() / MS, () -> reply.accept(TIMED_OUT));
    }
    server.serve(reply);
  }

  private void finish(Permit permit, Server server, long start, int status) {
    boolean outgoing = !permit.guard.destination.toString().equals("inbound");
    if (status != TIMED_OUT && outgoing) {
      FakeWorld.answer(permit, status);
    }
    boolean failed = status == TIMED_OUT || (!outgoing && status >= 500);
    permit.end(failed ? Outcome.FAILURE : Outcome.SUCCESS);
    Permit next = status == 200 ? null : permit.retry(0, NONE);
    if (next == null) {
      calls.add(new Call(start, now, status));
    } else {
      run(next, server, start, status);
    }
  }
}
