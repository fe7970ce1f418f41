package io.seawall.client.redis.jedis;

import io.seawall.client.redis.Verb;

/**
 * What a timeout has broken off. Jedis would carry on with it on a new socket, where the rest of a
 * transaction would run by itself, and the rest of a pipeline would get the wrong replies.
 */
final class Wreck {
  private boolean unfinished;
  private boolean watchLost;

  /** {@code goesOn} is whether the application may yet add to its pipeline or transaction. */
  void add(boolean goesOn, boolean watched) {
    unfinished |= goesOn;
    watchLost |= watched;
  }

  /** Whether this command belongs to what was broken off, and so must not be sent. */
  boolean swallows(Verb verb) {
    boolean swallowed = unfinished && verb != Verb.MULTI;
    unfinished = swallowed && !verb.endsTransaction();
    watchLost &= !(swallowed && verb.endsTransaction());
    return swallowed;
  }

  /** Whether this is an EXEC whose WATCH went with the old socket. */
  boolean voids(Verb verb) {
    boolean voided = watchLost && verb == Verb.EXEC;
    watchLost &= verb != Verb.WATCH && verb != Verb.UNWATCH && !verb.endsTransaction();
    return voided;
  }

  /** The application has asked for the replies, and is told that they are lost. */
  void collected() {
    unfinished = false;
  }
}
