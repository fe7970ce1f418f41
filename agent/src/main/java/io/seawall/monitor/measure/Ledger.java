package io.seawall.monitor.measure;

import io.seawall.guard.BreakerState;
import io.seawall.guard.Guard;
import io.seawall.guard.Meter;
import io.seawall.guard.route.Meters;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import io.seawall.policy.Destination;
import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** All that is measured in this JVM. Its accounts outlive reloads, so that counters only rise. */
public final class Ledger implements Meters {
  /** This bounds the memory, the size of the report and the number of label values. */
  static final int MOST_ACCOUNTS = 500;

  private final long since = System.currentTimeMillis();
  private final LongSupplier clock;
  private final Map<List<Object>, Account> accounts = new LinkedHashMap<>();
  private final Set<String> usedPolicies = new HashSet<>();

  /** Made at the first call, to spare the start-up. */
  private @Nullable CallerFinder finder;

  public Ledger(LongSupplier clock) {
    this.clock = clock;
  }

  @Override
  public synchronized Meter of(Policy policy, Destination destination) {
    usedPolicies.add(labelOf(policy, destination.equals(Destination.INBOUND)));
    List<Object> key = Arrays.asList(policy.name, policy.mode, destination);
    if (accounts.size() >= MOST_ACCOUNTS && !accounts.containsKey(key)) {
      return account(new ArrayList<>(), Traffic.OVERFLOW, "", null);
    }
    Account account = account(key, policy.name, policy.mode.word(), destination);
    account.timeout = policy.timeout;
    return account;
  }

  public synchronized boolean hasSeenACall() {
    return !accounts.isEmpty();
  }

  /** Fills in what has been measured. The guards give the present state. */
  public void describe(Report report, PolicyFile file, List<Guard> guards) {
    report.since = Instant.ofEpochSecond(since / 1000).toString();
    report.written = Instant.ofEpochSecond(System.currentTimeMillis() / 1000).toString();
    Map<Meter, Traffic> traffic = new LinkedHashMap<>();
    for (Account account : accountsNow()) {
      traffic.put(account, account.traffic());
    }
    for (Guard guard : guards) {
      Traffic measured = traffic.get(guard.meter);
      if (measured != null) {
        addState(guard, measured);
      }
    }
    report.traffic.addAll(traffic.values());
    report.unusedPolicies.addAll(unusedPolicies(file));
  }

  private static void addState(Guard guard, Traffic traffic) {
    traffic.waiting += guard.permitsInUse();
    if (!traffic.policy.equals(Traffic.OVERFLOW)) {
      BreakerState state = guard.breakerState();
      traffic.breaker = state == null ? "" : state.word();
      traffic.concurrencyLimit = guard.permitLimit();
    }
  }

  private synchronized List<Account> accountsNow() {
    return new ArrayList<>(accounts.values());
  }

  private synchronized List<String> unusedPolicies(PolicyFile file) {
    List<String> labels = new ArrayList<>();
    for (Policy policy : file.policies) {
      labels.add(labelOf(policy, false));
    }
    for (InboundPolicy policy : file.inbound) {
      labels.add(labelOf(policy.limits, true));
    }
    labels.removeAll(usedPolicies);
    return labels;
  }

  private static String labelOf(Policy policy, boolean inbound) {
    return inbound ? policy.name + " (inbound)" : policy.name;
  }

  private Account account(
      List<Object> key, String policy, String mode, @Nullable Destination destination) {
    if (finder == null) {
      finder = new CallerFinder(clock);
    }
    Account account = accounts.get(key);
    if (account == null) {
      account = new Account(policy, mode, destination, finder);
      accounts.put(key, account);
    }
    return account;
  }
}
