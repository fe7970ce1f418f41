package io.seawall.guard;

/** What the start of a destination's answer says about it, as the protocol reads that. */
public final class Reply {
  public static final Reply GOOD = new Reply(false, false, false, false);

  final boolean isError;
  final boolean isOverloaded;
  final boolean failsBreaker;
  final boolean isDeclined;

  /**
   * @param isError whether the report counts it as a failure
   * @param isOverloaded whether it asks for less load, which lowers an automatic limit
   * @param failsBreaker whether the policy's breaker counts it as a failure
   * @param isDeclined whether the work was not done, so that it earns no retry budget
   */
  public Reply(boolean isError, boolean isOverloaded, boolean failsBreaker, boolean isDeclined) {
    this.isError = isError;
    this.isOverloaded = isOverloaded;
    this.failsBreaker = failsBreaker;
    this.isDeclined = isDeclined;
  }
}
