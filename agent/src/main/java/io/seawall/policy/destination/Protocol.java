package io.seawall.policy.destination;

/** The kind of a remote call. {@code HTTP} includes https. */
public enum Protocol {
  HTTP,
  JDBC
}
