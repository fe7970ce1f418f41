package io.seawall.client.http;

import io.seawall.guard.Reply;
import io.seawall.policy.Policy;

/** Reads an HTTP status for the guard, which knows none. */
public final class StatusReplies {
  static final int FIRST_ERROR = 400;
  static final int FIRST_SERVER_ERROR = 500;

  private StatusReplies() {}

  public static Reply of(int status, Policy policy) {
    boolean isError = status >= FIRST_SERVER_ERROR;
    boolean isOverloaded = status == 429 || status == 503 || status == 504;
    boolean failsBreaker = policy.breaker != null && policy.breaker.statuses.contains(status);
    boolean isDeclined =
        isError || (policy.retry != null && policy.retry.statuses.contains(status));
    return isOverloaded || failsBreaker || isDeclined
        ? new Reply(isError, isOverloaded, failsBreaker, isDeclined)
        : Reply.GOOD;
  }
}
