package io.seawall.lifecycle;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.seawall.client.CallingClass;
import io.seawall.client.stall.Stall;
import io.seawall.guard.Wait;
import io.seawall.guard.Watchdog;
import io.seawall.jvm.Exchange;
import io.seawall.jvm.HelperThreads;
import io.seawall.jvm.log.Log;
import io.seawall.monitor.drill.Server;
import io.seawall.monitor.drill.Tally;
import io.seawall.monitor.drill.Verdict;
import io.seawall.policy.Durations;
import io.seawall.policy.Mode;
import io.seawall.policy.destination.Address;
import io.seawall.policy.yaml.PolicyReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * What the drill command does inside the running JVM. It answers with its plan, waits for the word
 * to go, and then sends news, the last of which begins with a {@link Verdict.Result}.
 */
public final class Drill {
  /** The first part of a message that is not the last. */
  public static final String NEWS = "news";

  /** In this time the usual traffic is measured. */
  private static final long LEAD_IN_NANOS = SECONDS.toNanos(2);

  private static final String ANY_REQUEST =
      "{mode: observe, inbound: [{name: seawall-drill, match: {protocol: [http, grpc]}}]}";

  private static final long TICK_MILLIS = 50;
  private static final long LAST_LOOK_NANOS = MILLISECONDS.toNanos(150);
  private static final AtomicBoolean RUNS = new AtomicBoolean();

  private final Deployment deployment;
  private final Exchange exchange;
  private final Revision policies;
  private final Watchdog watchdog;
  private final Address address;
  private final long nanos;
  private final Set<Integer> ownPorts;

  /** The arguments are the host, the port, the stall's nanoseconds and the JVM's own ports. */
  Drill(Deployment deployment, Exchange exchange, List<String> arguments) {
    this.deployment = deployment;
    this.exchange = exchange;
    policies = deployment.inForce;
    watchdog = deployment.routes.environment.watchdog;
    address = new Address(arguments.get(0), Integer.parseInt(arguments.get(1)));
    nanos = Long.parseLong(arguments.get(2));
    ownPorts = arguments.stream().skip(3).map(Integer::valueOf).collect(toSet());
  }

  void run() throws Exception {
    if (policies.content.mode == Mode.OFF) {
      throw new IOException("Seawall's mode is off in that JVM, so there is no policy to prove");
    }
    Server server = resolve();
    exchange.send(plan());
    if (exchange.receive(MINUTES.toMillis(10)) == null) {
      return;
    }
    if (!RUNS.compareAndSet(false, true)) {
      throw new IOException("another drill is running in that JVM");
    }
    Verdict verdict;
    try {
      verdict = rehearse(server);
    } catch (Exception | Error early) {
      Log.warn("the drill of " + address + " has ended early: " + early.getMessage());
      throw early;
    } finally {
      RUNS.set(false);
    }
    Log.info("the drill of " + address + " has ended: " + verdict.result);
    List<String> answer = new ArrayList<>(verdict.lines);
    answer.add(0, verdict.result.name());
    exchange.send(answer);
  }

  private Server resolve() throws IOException {
    try {
      return new Server(address, InetAddress.getAllByName(address.host));
    } catch (UnknownHostException unknown) {
      throw new IOException("that JVM does not find the host of --destination", unknown);
    }
  }

  private List<String> plan() {
    List<String> plan = new ArrayList<>();
    plan.add(
        "For "
            + Durations.format(nanos)
            + ", nothing that this JVM writes to "
            + address
            + " will reach it.");
    plan.add("Real calls will wait or fail, and a write that times out may still take effect.");
    if (policies.content.mode == Mode.OBSERVE) {
      plan.add("The mode is observe, so no policy will free them, and the drill cannot pass.");
    }
    return plan;
  }

  private Verdict rehearse(Server server) throws Exception {
    Tally tally = new Tally(server, watchdog::now);
    try (Stall stall = new Stall(watchdog, server::isPeer, ownPorts, tally::held)) {
      // The application's own hooks may need the server, and what is held must not die with us.
      Thread atExit = new HelperThreads("drill-exit").newThread(stall::end);
      Runtime.getRuntime().addShutdownHook(atExit);
      try {
        deployment.beginDrill(tally, PolicyReader.parse(ANY_REQUEST).inbound.get(0));
        long leadInEnd = watchdog.now() + LEAD_IN_NANOS;
        waitUntil(() -> watchdog.now() - leadInEnd >= 0, stall, () -> {});
        stall(stall, tally);
        waitUntil(tally::isSettled, stall, () -> {});
        return tally.verdict();
      } finally {
        // Before the hooks go, or a later write could overtake what is held.
        stall.end();
        deployment.endDrill();
        forget(atExit);
      }
    }
  }

  private void stall(Stall stall, Tally tally) throws Exception {
    long end = watchdog.now() + nanos;
    Log.warn("a drill begins: writes to " + address + " are held for " + Durations.format(nanos));
    stall.holdUntil(end);
    tally.stallsUntil(end, nanos);
    exchange.send(Arrays.asList(NEWS, "The stall has begun. Ctrl-C ends it."));
    waitUntil(
        () -> watchdog.now() - (end - LAST_LOOK_NANOS) >= 0,
        stall,
        () -> tally.sample(deployment.waits()));
    findUnguardedWaits(stall, tally);
    waitUntil(() -> watchdog.now() - end >= 0, stall, () -> {});
    stall.end();
    Log.info("the drill's stall is over, and writes to " + address + " are delivered");
    exchange.send(Arrays.asList(NEWS, "The stall is over. Waiting for calls to recover."));
  }

  /** A client that Seawall has no adapter for shows only by its threads. */
  private void findUnguardedWaits(Stall stall, Tally tally) {
    List<String> callers = new ArrayList<>();
    List<Wait> waiting = deployment.waits();
    long longest = 0;
    for (Map.Entry<Thread, Long> writer : stall.writers().entrySet()) {
      // A cancel of ours may wait long after it has freed its caller.
      if (writer.getKey().getName().startsWith("seawall-")
          || !tally.isUnguarded(writer.getKey(), writer.getValue(), waiting)) {
        continue;
      }
      StackTraceElement[] stack = writer.getKey().getStackTrace();
      String caller =
          CallingClass.among(
              Arrays.stream(stack).map(StackTraceElement::getClassName).collect(toList()));
      if (caller != null && Stall.waitsOnASocket(stack)) {
        callers.add(caller);
        longest = Math.max(longest, watchdog.now() + LAST_LOOK_NANOS - writer.getValue());
      }
    }
    tally.waitUnguarded(callers, longest);
  }

  @SuppressWarnings("ReferenceEquality") // Each reload makes a new one.
  private void waitUntil(BooleanSupplier done, Stall stall, Runnable eachTick) throws Exception {
    while (!done.getAsBoolean()) {
      if (exchange.otherHasGone()) {
        throw new IOException("its command has gone");
      }
      if (deployment.inForce != policies) {
        throw new IOException("the policy file was reloaded, which ends a drill; run it again");
      }
      eachTick.run();
      stall.forgetClosedConnections();
      Thread.sleep(TICK_MILLIS);
    }
  }

  private static void forget(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // It is running.
    }
  }
}
