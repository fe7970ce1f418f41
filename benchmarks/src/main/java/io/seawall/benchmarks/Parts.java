package io.seawall.benchmarks;

import io.seawall.guard.Environment;
import io.seawall.guard.Watchdog;
import io.seawall.guard.route.Routes;
import io.seawall.guard.route.Rules;
import io.seawall.monitor.GuardLog;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;

/** The agent's routing and guards, put together as at a start. */
final class Parts {
  static final String ALL_SECTIONS = "timeout: 1m, retry: on, breaker: on, bulkhead: 100";

  private Parts() {}

  static Routes routes(String policies) throws InvalidPolicyException {
    Watchdog watchdog = new Watchdog(System::nanoTime, Runnable::run);
    Thread thread = new Thread(watchdog);
    thread.setDaemon(true);
    thread.start();
    PolicyFile file = PolicyReader.parse("policies: [" + policies + "]");
    return new Routes(
        new Rules(file.policies, file.inbound, null, null),
        new Environment(
            watchdog,
            Runnable::run,
            Math::random,
            () -> 0,
            () -> 0,
            new GuardLog(System::nanoTime)));
  }
}
