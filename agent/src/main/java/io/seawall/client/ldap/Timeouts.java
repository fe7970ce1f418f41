package io.seawall.client.ldap;

import io.seawall.guard.Problem;
import java.net.SocketTimeoutException;
import java.util.Set;
import javax.naming.InterruptedNamingException;
import org.jspecify.annotations.Nullable;

/** Remembers the timeouts that have ended waits, and the connections that had them. */
final class Timeouts {
  private final Set<Object> exceptions = LdapAdapter.weakSet();
  private final Set<Object> connections = LdapAdapter.weakSet();

  SocketTimeoutException exceptionFor(Problem problem) {
    SocketTimeoutException timeout = new SocketTimeoutException(problem.message());
    exceptions.add(timeout);
    return timeout;
  }

  void add(InterruptedNamingException byATimeout) {
    exceptions.add(byATimeout);
  }

  /** The timeout among the failure's causes, if it has one. JNDI wraps it in several ways. */
  @Nullable Throwable behind(Throwable failure) {
    Throwable cause = failure;
    while (cause != null && !exceptions.contains(cause)) {
      cause = cause.getCause();
    }
    return cause;
  }

  void happenedOn(Object connection) {
    connections.add(connection);
  }

  boolean haveHappenedOn(@Nullable Object connection) {
    return connections.contains(connection);
  }
}
