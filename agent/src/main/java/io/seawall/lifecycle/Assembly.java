package io.seawall.lifecycle;

import io.seawall.client.Clients;
import io.seawall.guard.Environment;
import io.seawall.guard.Watchdog;
import io.seawall.inbound.InboundHooks;
import io.seawall.inbound.ServerWatch;
import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Dispatcher;
import io.seawall.instrument.hook.Hooks;
import io.seawall.instrument.weave.Transformer;
import io.seawall.jvm.CpuTime;
import io.seawall.jvm.HelperPools;
import io.seawall.jvm.HelperThreads;
import io.seawall.jvm.log.Log;
import io.seawall.monitor.GuardLog;
import io.seawall.monitor.measure.ProblemCallers;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Puts the running agent together. It can load only once the bridge is defined. */
final class Assembly {
  /** Null until the agent is installed. */
  static volatile @Nullable Deployment running;

  private Assembly() {}

  private static Hooks hooks() {
    List<Client> clients = new ArrayList<>(Clients.ALL);
    clients.addAll(InboundHooks.servers());
    return new Hooks(clients);
  }

  static Transformer install(Revision policies, Instrumentation instrumentation)
      throws UnmodifiableClassException {
    Log.keepUntilExit();
    HelperPools.TIMERS.keepOne();
    HelperPools.CALLBACKS.keepOne();
    Watchdog watchdog = new Watchdog(new MonotonicClock(), HelperPools.TIMERS);
    LongSupplier clock = watchdog.clock();
    Environment environment =
        new Environment(
            watchdog,
            HelperPools.CALLBACKS,
            new Randomness(),
            new MachineOffset(),
            new CpuTime(),
            new GuardLog(clock));
    environment.callers = new ProblemCallers(clock);
    ServerWatch servers = new ServerWatch(watchdog);
    Hooks hooks = hooks();
    NamedInFile named = new NamedInFile(policies.content);
    Transformer transformer = new Transformer(hooks, named);
    Deployment deployment =
        new Deployment(
            policies,
            environment,
            clock,
            servers,
            new OptionalHooks(instrumentation, transformer, named));
    new HelperThreads("watchdog").newThread(watchdog).start();
    Dispatcher.install(hooks, deployment.routes);
    transformer.install(instrumentation, servers);
    deployment.start();
    running = deployment;
    return transformer;
  }

  // Classes, since the first lambda in a JVM costs tens of milliseconds.
  private static final class MonotonicClock implements LongSupplier {
    @Override
    public long getAsLong() {
      return System.nanoTime();
    }
  }

  static final class Randomness implements DoubleSupplier {
    @Override
    public double getAsDouble() {
      return ThreadLocalRandom.current().nextDouble();
    }
  }
}
