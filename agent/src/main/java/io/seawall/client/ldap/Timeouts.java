package io.seawall.client.ldap;

import io.seawall.guard.Problem;
import java.net.SocketTimeoutException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Remembers the timeouts that this adapter has caused, and the connections that had them. */
final class Timeouts {
  private final Set<Object> exceptions = LdapAdapter.weakSet();
  private final Set<Object> connections = LdapAdapter.weakSet();

  SocketTimeoutException exceptionFor(Problem problem) {
    SocketTimeoutException timeout = new SocketTimeoutException(problem.message());
    exceptions.add(timeout);
    return timeout;
  }

  /** The timeout among the failure's causes, if it has one. JNDI wraps it in several ways. */
  @Nullable SocketTimeoutException behind(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (exceptions.contains(cause)) {
        return (SocketTimeoutException) cause;
      }
    }
    return null;
  }

  void happenedOn(Object connection) {
    connections.add(connection);
  }

  boolean haveHappenedOn(@Nullable Object connection) {
    return connections.contains(connection);
  }
}
