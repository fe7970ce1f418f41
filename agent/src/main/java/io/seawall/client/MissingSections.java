package io.seawall.client;

import io.seawall.guard.Guard;
import io.seawall.jvm.log.Log;

/** Tells the user that a part of a policy does nothing for one client. */
public final class MissingSections {
  private MissingSections() {}

  /** Logs it once. This takes a lock, so it is for the calls whose policy has the section. */
  public static void note(Guard guard, String section, String client) {
    Log.unprotected(
        client
            + " cannot have "
            + section
            + ", so policy '"
            + guard.policy.name
            + "' goes without it there");
  }
}
