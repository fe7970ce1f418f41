package io.seawall.guard;

/** Which timeout ran out: a key of the timeout section, or the incoming request's deadline. */
public enum TimeoutKind {
  ATTEMPT,
  TOTAL,
  IDLE,
  CONNECT,
  DEADLINE
}
