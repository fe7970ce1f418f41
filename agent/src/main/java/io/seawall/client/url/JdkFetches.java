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

  /** Their requests have no other Content-Type, and no Accept header. */
  private static final String ONLY_TYPE_SENT = "application/ocsp-request";

  private JdkFetches() {}

  /** For a connection that this thread is about to use. Only the stack can tell for certain. */
  static boolean include(HttpURLConnection connection, Internals internals) {
    // A stack walk takes about 50 ns a frame, so the headers spare most calls one.
    String type = internals.requestHeader(connection, "Content-Type");
    if (internals.requestHeader(connection, "Accept") != null
        || (type != null && !type.equals(ONLY_TYPE_SENT))) {
      return false;
    }
    for (Class<?> caller : Callers.onThisThread()) {
      if (Privileged.loaderOf(caller) == null && isAFetcher(caller.getName())) {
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
