package io.seawall.monitor.publish;

import io.seawall.guard.Count;
import io.seawall.jvm.log.Log;
import io.seawall.monitor.report.Gauge;
import io.seawall.monitor.report.Report;
import io.seawall.monitor.report.Traffic;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** A report as MBeans: one for the agent, and one for each destination. */
public final class MBeans {
  private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
  private final Map<String, ReadOnlyBean> registered = new HashMap<>();

  public void show(Report report) {
    Map<String, Object> agent = new LinkedHashMap<>();
    agent.put("Version", report.agentVersion);
    agent.put("Mode", report.mode);
    agent.put("PolicyFile", report.policyFile);
    agent.put("Checksum", report.checksum);
    agent.put("PolicyFileValid", report.fileIsValid);
    agent.put("Reloads", report.reloads);
    agent.put("FailedReloads", report.failedReloads);
    agent.put("UnusedPolicies", report.unusedPolicies.toArray(new String[0]));
    agent.put("NotProtected", report.unprotected.toArray(new String[0]));
    show("io.seawall:type=Agent", agent);
    for (Traffic traffic : report.traffic) {
      show(
          String.format(
              "io.seawall:type=Destination,policy=%s,mode=%s,name=%s",
              ObjectName.quote(traffic.policy),
              traffic.mode,
              ObjectName.quote(traffic.destination)),
          attributesOf(traffic));
    }
  }

  public void withdraw() {
    for (String name : registered.keySet()) {
      try {
        server.unregisterMBean(new ObjectName(name));
      } catch (JMException fault) {
        Log.fault("an MBean stays registered", fault);
      }
    }
  }

  private static Map<String, Object> attributesOf(Traffic traffic) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Count count : Count.values()) {
      values.put(attributeOf(count), traffic.count(count));
    }
    for (Gauge gauge : Gauge.values()) {
      values.put(attributeOf(gauge), traffic.gauge(gauge));
    }
    values.put("BreakerState", traffic.breaker);
    values.put("LatencyP50Micros", traffic.latency.perMille(500));
    values.put("LatencyP99Micros", traffic.latency.perMille(990));
    values.put("LatencyP999Micros", traffic.latency.perMille(999));
    return values;
  }

  /** For example, {@code WaitingCalls} for {@code WAITING_CALLS}. */
  private static String attributeOf(Enum<?> constant) {
    StringBuilder name = new StringBuilder();
    for (String word : constant.name().split("_", -1)) {
      name.append(word.charAt(0)).append(word.substring(1).toLowerCase(Locale.ROOT));
    }
    return name.toString();
  }

  private void show(String name, Map<String, Object> values) {
    ReadOnlyBean existing = registered.get(name);
    if (existing != null) {
      existing.values = values;
      return;
    }
    ReadOnlyBean bean = new ReadOnlyBean(values);
    registered.put(name, bean);
    try {
      server.registerMBean(bean, new ObjectName(name));
    } catch (JMException fault) {
      Log.fault("an MBean is missing", fault);
    }
  }
}
