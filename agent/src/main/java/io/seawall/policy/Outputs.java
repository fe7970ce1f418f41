package io.seawall.policy;

import io.seawall.policy.destination.Address;
import org.jspecify.annotations.Nullable;

/**
 * Where the agent shows what it sees: the keys {@code report}, {@code metrics}, {@code
 * status-page}, {@code jmx} and {@code log}, and {@code fleet}, whose Redis gets a summary.
 */
public final class Outputs {
  public final @Nullable String report;
  public final @Nullable Address metrics;
  public final PageAccess page;
  public final boolean jmx;
  private final boolean fleet;
  public final boolean logsJson;
  public final @Nullable String logFile;

  /** Those that are on, as YAML. */
  public final String canonicalText;

  public Outputs(
      @Nullable String report,
      @Nullable Address metrics,
      PageAccess page,
      boolean jmx,
      boolean fleet,
      boolean logsJson,
      @Nullable String logFile,
      String canonicalText) {
    this.report = report;
    this.metrics = metrics;
    this.page = page;
    this.jmx = jmx;
    this.fleet = fleet;
    this.logsJson = logsJson;
    this.logFile = logFile;
    this.canonicalText = canonicalText;
  }

  /** Whether any shows measurements, which the log does not. */
  public boolean any() {
    return report != null || metrics != null || jmx || fleet;
  }
}
