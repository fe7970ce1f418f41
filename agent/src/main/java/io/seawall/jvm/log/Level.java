package io.seawall.jvm.log;

/** How a line begins. */
enum Level {
  /** With neither a level nor the agent's name, so that an editor can read its file and line. */
  BARE,
  INFO,
  WARN,
  ERROR
}
