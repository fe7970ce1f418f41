package io.seawall.policy;

import io.seawall.policy.destination.Address;
import org.jspecify.annotations.Nullable;

/**
 * Where the agent shows what it sees: the keys {@code report}, {@code metrics}, {@code status-page}
 * and {@code jmx}.
 */
public final class Outputs {
  public final @Nullable String report;
  public final @Nullable Address metrics;
  public final PageAccess page;
  public final boolean jmx;

  /** Those that are on, as YAML. */
  public final String canonicalText;

  public Outputs(
      @Nullable String report,
      @Nullable Address metrics,
      PageAccess page,
      boolean jmx,
      String canonicalText) {
    this.report = report;
    this.metrics = metrics;
    this.page = page;
    this.jmx = jmx;
    this.canonicalText = canonicalText;
  }

  public boolean any() {
    return report != null || metrics != null || jmx;
  }
}
