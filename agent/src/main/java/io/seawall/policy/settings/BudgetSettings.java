package io.seawall.policy.settings;

/** The token bucket that pays for retries. */
public final class BudgetSettings {
  public final int burst;

  /** The fraction of a token that a successful first attempt adds. */
  public final double refill;

  BudgetSettings(Section budget) {
    burst = budget.count("burst");
    refill = budget.fraction("refill");
  }
}
