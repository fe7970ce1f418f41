package io.seawall.client.apache;

import io.seawall.jvm.Callers;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;

/** Tells the client's own {@code DnsResolver} from one that may rule addresses out. */
final class Resolvers {
  private Resolvers() {}

  /** Whether the look-up on this thread goes straight to the code that connects. */
  static boolean isTheClientsOwn() {
    for (Class<?> caller : Callers.onThisThread()) {
      ClassLoader loader = Privileged.loaderOf(caller);
      if (OwnClasses.isJdk(loader) || loader == OwnClasses.LOADER) {
        continue;
      }
      String name = caller.getName();
      boolean ofTheClient =
          name.startsWith("org.apache.http.") || name.startsWith("org.apache.hc.");
      if (!ofTheClient || !name.endsWith("DnsResolver")) {
        return ofTheClient;
      }
    }
    return false;
  }
}
