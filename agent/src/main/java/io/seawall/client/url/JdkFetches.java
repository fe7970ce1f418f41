package io.seawall.client.url;

import io.seawall.jvm.Callers;
import io.seawall.jvm.Privileged;
import java.net.HttpURLConnection;

/**
 * The requests that the JDK makes for itself. They are left alone, since a rejection would leave a
 * class missing for good, or fail a sound certificate.
 */
final class JdkFetches {
  private static final String[] FETCHERS = {
    "sun.misc.URLClassPath",
    "jdk.internal.loader.",
    "java.net.URLClassLoader",
    "sun.net.www.protocol.jar.",
    "sun.security.provider.certpath."
  };

  private JdkFetches() {}

  /** For a connection that this thread is about to use. Only the stack can tell for certain. */
  static boolean include(HttpURLConnection connection, Internals internals) {
    // The JDK's own requests never set this header. Frameworks do, which spares a deep stack walk.
    if (internals.requestHeader(connection, "Accept") != null) {
      return false;
    }
    for (Class<?> caller : Callers.onThisThread()) {
      if (isAFetcher(caller.getName()) && Privileged.loaderOf(caller) == null) {
        return true;
      }
    }
    return false;
  }

  private static boolean isAFetcher(String className) {
    for (String prefix : FETCHERS) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
