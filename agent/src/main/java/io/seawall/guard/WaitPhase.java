package io.seawall.guard;

/** What a call is waiting for. */
public enum WaitPhase {
  /**
   * Its turn: at Seawall's bulkhead or rate limit, in a retry's pause, or in the client's queue.
   */
  QUEUE("queue"),
  /** A connection from a pool. */
  POOL("pool"),
  LOOK_UP("look-up"),
  /** A new connection, with its handshake and login. */
  CONNECT("connect"),
  /** The start of the answer. That includes sending the request. */
  ANSWER("answer"),
  /** More of an answer that has begun, such as the next rows. */
  BODY("body"),
  /** The end of a transaction, be it a commit or a rollback. */
  COMMIT("commit");

  public final String word;

  WaitPhase(String word) {
    this.word = word;
  }
}
