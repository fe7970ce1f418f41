package io.seawall.client.ldap;

import io.seawall.instrument.hook.Invocation;
import java.util.Set;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a bind that timed out due. JNDI takes it for done, so the next operation would run as
 * whoever the server made of it, and nobody would hear that the password was wrong.
 */
final class Binds {
  private final Provider provider;
  private final Timeouts timeouts;

  /** They keep their connection, since a new one would not have started TLS. */
  private final Set<Object> contextsToBindInPlace = LdapAdapter.weakSet();

  Binds(Provider provider, Timeouts timeouts) {
    this.provider = provider;
    this.timeouts = timeouts;
  }

  /** Comes before each operation of a context. */
  @Nullable Object bindIfDue(Invocation invocation) throws Throwable {
    Object context = invocation.receiver();
    if (contextsToBindInPlace.remove(context) && isConnected(context)) {
      provider.askForBind(context);
    }
    try {
      return invocation.proceed();
    } catch (NamingException failure) {
      if (timeouts.behind(failure) != null) {
        keepDue(context);
      }
      throw failure;
    }
  }

  private void keepDue(Object context) {
    Object connection = provider.connectionOfContext(context);
    if (connection != null && provider.hasStartedTls(connection)) {
      contextsToBindInPlace.add(context);
    } else {
      // A server need not take another request while a bind is open.
      provider.disconnect(context);
    }
  }

  private boolean isConnected(Object context) {
    Object connection = provider.connectionOfContext(context);
    return connection != null && provider.socketOf(connection) != null;
  }
}
