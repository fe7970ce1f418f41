package io.seawall.it.support.matrix;

/** One client, used in one way, meeting one fault. Its {@code toString} is the test's name. */
public interface Cell {
  Fault fault();

  /** The heading of its table in the report, which all versions of a client share. */
  String familyName();

  /** Its row in the report's margins, such as one version of a client. */
  String clientName();

  long timeoutMillis();

  /** The documented wait after the timeout, such as for a database to confirm a cancel. */
  default long graceMillis() {
    return 0;
  }
}
