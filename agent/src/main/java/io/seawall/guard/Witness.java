package io.seawall.guard;

/**
 * Hears of every attempt while a drill runs, whether or not anything is measured. Its methods run
 * on the path of calls, from any thread. It hears nothing of a shadow.
 */
public interface Witness {
  /** The permit has yet to be acquired. That of a first attempt is made on the caller's thread. */
  void began(Permit permit, Role role);

  void answered(Permit permit, boolean withAnError);

  void ended(Permit permit, Outcome outcome);

  void problem(Guard guard, Problem problem);

  /** A call has failed on a connection that was lost earlier, which no count shows. */
  void usedALostConnection(Guard guard);
}
