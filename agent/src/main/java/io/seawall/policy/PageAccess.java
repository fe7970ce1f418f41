package io.seawall.policy;

/** Who may see the status page on the metrics port: the key {@code status-page}. */
public enum PageAccess {
  LOCAL,
  PUBLIC,
  OFF
}
