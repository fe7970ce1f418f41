package io.seawall.client.ldap;

import static java.util.Objects.requireNonNull;

import io.seawall.client.socket.SocketWaits;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.destination.Destination;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import javax.naming.InterruptedNamingException;
import org.jspecify.annotations.Nullable;

/**
 * Times the wait for each LDAP reply. A timeout leaves the connection open, since JNDI never opens
 * another for a context that the application keeps. It only stays out of JNDI's pool.
 */
public final class LdapAdapter implements Adapter {
  private final Routes routes;
  private final Provider provider = new Provider();
  private final Timeouts timeouts = new Timeouts();
  private final Results results = new Results(timeouts);
  private final Binds binds = new Binds(provider, timeouts);

  /** One that was written before the hooks were put in is not here, and may be a watch. */
  private final Set<Object> requestsToTime = weakSet();

  public LdapAdapter(Routes routes) throws ReflectiveOperationException {
    this.routes = routes;
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    switch ((LdapHooks.Operation) invocation.operation()) {
      case WRITE:
        return write(invocation);
      case AWAIT_REPLY:
        return awaitReply(invocation);
      case RELEASE:
        return timeouts.haveHappenedOn(provider.connectionOf(invocation.receiver()))
            ? invocation.proceed(invocation.receiver(), invocation.arguments()[0], true)
            : invocation.proceed();
      case BIND_IF_DUE:
        return binds.bindIfDue(invocation);
      case STEP:
        return results.step(invocation);
      case HAS_MORE_ELEMENTS:
        return results.hasMoreElements(invocation);
      case NEXT_ELEMENT:
        return results.nextElement(invocation);
    }
    throw new AssertionError();
  }

  private @Nullable Object write(Invocation invocation) throws Throwable {
    Object connection = invocation.receiver();
    Guard guard = guardOf(connection);
    if (guard == null) {
      return invocation.proceed();
    }
    boolean isWatch = provider.watchesForChanges(invocation.arguments()[0]);
    Object request =
        guard.enforces()
            ? new TimedWrite(guard, provider.socketOf(connection), timeouts).proceed(invocation)
            : invocation.proceed();
    if (!isWatch) {
      requestsToTime.add(requireNonNull(request));
    }
    return request;
  }

  private @Nullable Object awaitReply(Invocation invocation) throws Throwable {
    Object connection = invocation.receiver();
    Object request = invocation.arguments()[0];
    Guard guard = requestsToTime.contains(request) ? guardOf(connection) : null;
    try {
      return guard == null
          ? invocation.proceed()
          : new ReplyWait(guard, invocation, provider, timeouts).await();
    } catch (InterruptedNamingException interruption) {
      // A named method's timeout ends the wait in this way, and leaves the same behind.
      if (SocketWaits.listenerOf(invocation.context()) != null) {
        timeouts.add(interruption);
        timeouts.happenedOn(connection);
        provider.abandon(connection, request);
      }
      throw interruption;
    }
  }

  private @Nullable Guard guardOf(Object connection) {
    Destination server = provider.destinationOf(connection);
    Guard guard = Guard.unlessOff(routes.to(server).guard("", "", null));
    return guard != null && (Guard.isUnmatched(guard) || guard.written.match.namesPortOf(server))
        ? guard
        : null;
  }

  static Set<Object> weakSet() {
    return Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  }
}
