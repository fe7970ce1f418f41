package io.seawall.monitor.report;

/** What was seen of one application class's calls to one destination. */
public final class Caller {
  /** Stands for calls that no application class could be tied to, as asynchronous ones. */
  public static final String UNKNOWN = "(unknown)";

  /** The sampled calls that it made. */
  public long samples;

  /** The bodies that it went on reading for a long time. */
  public long longReads;

  /** Its attempts that took half a second or more. */
  public final Latency slow = new Latency();

  public void add(Caller other) {
    samples += other.samples;
    longReads += other.longReads;
    slow.add(other.slow);
  }
}
