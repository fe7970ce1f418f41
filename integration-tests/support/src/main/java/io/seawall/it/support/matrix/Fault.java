package io.seawall.it.support.matrix;

/** A row of the fault matrix. A protocol lists its faults in an enum. */
public interface Fault {
  String title();

  /** Whether the call hangs until the timeout ends it, unlike one that meets a reset. */
  boolean endsAtTheTimeout();
}
