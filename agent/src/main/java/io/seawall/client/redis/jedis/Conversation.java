package io.seawall.client.redis.jedis;

import io.seawall.client.redis.Verb;
import java.util.ArrayDeque;
import java.util.Queue;

/** Where one socket's commands and replies stand. It does no I/O. */
final class Conversation {
  /** The numbers of the unanswered commands that block. */
  private final Queue<Long> blockers = new ArrayDeque<>(1);

  private long sent;
  private long answered;
  private boolean inMulti;
  private boolean watching;

  /** While it is set, other threads may send too, and nothing is counted. */
  private volatile boolean listening;

  /** Inside MULTI a blocking command answers at once. */
  boolean wouldBlock(Verb verb) {
    return verb == Verb.LISTEN || (verb == Verb.BLOCK && !inMulti);
  }

  void sending(Verb verb) {
    if (verb == Verb.LISTEN) {
      listening = true;
      return;
    }
    if (wouldBlock(verb)) {
      blockers.add(sent);
    }
    sent++;
    inMulti = verb == Verb.MULTI || (inMulti && !verb.endsTransaction());
    watching = verb == Verb.WATCH || (watching && verb != Verb.UNWATCH && !verb.endsTransaction());
  }

  void answered() {
    if (nextReplyBlocks()) {
      blockers.remove();
    }
    answered++;
  }

  boolean nextReplyBlocks() {
    Long first = blockers.peek();
    return first != null && first == answered;
  }

  boolean hasBlocker() {
    return !blockers.isEmpty();
  }

  long unanswered() {
    return sent - answered;
  }

  /** Whether the next command is part of no pipeline and no transaction so far. */
  boolean isAtRest() {
    return sent == answered && !inMulti;
  }

  boolean isInMulti() {
    return inMulti;
  }

  boolean isWatching() {
    return watching;
  }

  boolean isListening() {
    return listening;
  }
}
