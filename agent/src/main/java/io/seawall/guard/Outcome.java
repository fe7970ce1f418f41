package io.seawall.guard;

/** How an attempt ended. */
public enum Outcome {
  SUCCESS,

  /**
   * The destination is well but said no, as with throttling or a deadlock. It earns no retry
   * budget.
   */
  DECLINED,

  FAILURE,

  /** It says nothing about the destination, as when the application cancels. */
  IGNORED
}
