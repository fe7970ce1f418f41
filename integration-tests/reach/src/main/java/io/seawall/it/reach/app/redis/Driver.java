package io.seawall.it.reach.app.redis;

import java.util.List;

/** One way to use one client. */
interface Driver {
  String HOST = "127.0.0.1";

  /** Long enough that only a policy ends a hang. */
  int OWN_TIMEOUT_MILLIS = 50_000;

  /** Calls the client's method of this name. */
  Object run(String command, Object... arguments) throws Exception;

  /** Waits for an element of a list. */
  Object pop(String key) throws Exception;

  /** Increments a key this often between MULTI and EXEC, and gives the results. */
  List<?> transaction(String key, int times) throws Exception;

  /** Increments a key this often in a pipeline, and gives the results. */
  List<?> pipeline(String key, int times) throws Exception;

  /** Waits for a channel's first message. */
  String listen(String channel) throws Exception;
}
