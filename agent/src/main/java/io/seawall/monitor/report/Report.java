package io.seawall.monitor.report;

import java.util.ArrayList;
import java.util.List;

/** What one JVM has seen since it began to measure. The file, metrics and MBeans all show it. */
public final class Report {
  public String agentVersion = "";

  /** The JVM that wrote it. Empty or 0 where that is not known. */
  public String host = "";

  public long writersPid;

  /** Random, and the same in all reports of one JVM. */
  public String jvmId = "";

  /** Empty without a fleet. */
  public String fleetName = "";

  public boolean fleetConnected;

  /** The replicas that Redis last counted. */
  public long fleetReplicas;

  /** Both in UTC, as ISO 8601. */
  public String since = "";

  public String written = "";

  public String policyFile = "";

  /** The SHA-256 of the policy file in force. */
  public String checksum = "";

  /** Whether the policy file on disk would start a JVM. */
  public boolean fileIsValid = true;

  public long reloads;
  public long failedReloads;
  public String mode = "";

  /** The value of the policy file's key {@code report}. */
  public String reportFile = "";

  /** The policy file's outputs and inbound policies, as lines of YAML with their variables. */
  public final List<String> keptSettings = new ArrayList<>();

  /** In the file's order, without those that are off. */
  public final List<CallPolicy> callPolicies = new ArrayList<>();

  public final List<String> unusedPolicies = new ArrayList<>();

  /** What the agent has logged that it does not protect. */
  public final List<String> unprotected = new ArrayList<>();

  /** The calls that were waiting when it was written, the oldest first. */
  public final List<WaitingCalls> waiting = new ArrayList<>();

  public final List<Traffic> traffic = new ArrayList<>();

  /** Those that a summary had no room for, and counts as {@link Traffic#OVERFLOW}. */
  public long destinationsLeftOut;

  // The rest is what the status command knows of a running JVM. No file has it.

  /** 0 for a report that is not of a running JVM. */
  public long pid;

  public boolean isCounted = true;
  public final List<String> remarks = new ArrayList<>();

  /** A line for each breaker of a destination that has no {@link #traffic}. */
  public final List<String> otherBreakers = new ArrayList<>();

  /** A line for each server, with the number of connections to it. */
  public final List<String> openConnections = new ArrayList<>();
}
