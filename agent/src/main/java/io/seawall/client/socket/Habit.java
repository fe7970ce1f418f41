package io.seawall.client.socket;

/** What a client does when one of several addresses fails, and so what may be done for it. */
public enum Habit {
  /** It turns to another within the same attempt, so a silent one can be left. */
  MOVES_ON,
  /**
   * It gives up. No connect of its is ended, and an address goes last only once another has
   * answered: a dead one in the first place would cost it a call.
   */
  GIVES_UP,
  /** It races the addresses, or may have ruled some out. No address is probed for it. */
  CHOOSES_ITSELF
}
