package io.seawall.guard;

/** The limit on time that ran out: a key of the timeout section, or the request's deadline. */
public enum Limit {
  ATTEMPT,
  TOTAL,
  IDLE,
  DEADLINE
}
