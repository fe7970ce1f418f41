package io.seawall.guard;

/**
 * Lets one call through after each pause. A request unlike the last few may take the next turn
 * early. Otherwise one bad request that is repeated without end would take every turn, and keep the
 * rare good ones out. Its owner locks it.
 */
final class Turns {
  private static final int REMEMBERED = 4;

  private final int[] kinds = new int[REMEMBERED];
  private long taken;
  private long next;

  Turns(long first) {
    next = first;
  }

  boolean tryTake(RequestKind request, long pause, long now) {
    long early = next - now;
    if (early > pause) {
      return false;
    }
    int kind = request.requestKind();
    if (early > 0 && wasRecent(kind)) {
      return false;
    }
    next = now + Math.max(0, early) + pause;
    kinds[(int) (taken++ % REMEMBERED)] = kind;
    return true;
  }

  void endPause(long now) {
    next = now;
  }

  private boolean wasRecent(int kind) {
    for (int i = 0; i < Math.min(taken, REMEMBERED); i++) {
      if (kinds[i] == kind) {
        return true;
      }
    }
    return false;
  }
}
