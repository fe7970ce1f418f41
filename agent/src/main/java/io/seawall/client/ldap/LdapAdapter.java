package io.seawall.client.ldap;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.destination.Destination;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Times the wait for each LDAP reply. A timeout leaves the connection open, since JNDI never opens
 * another for a context that the application keeps. It only stays out of JNDI's pool.
 */
public final class LdapAdapter implements Adapter {
  private final Routes routes;
  private final Provider provider = new Provider();
  private final Set<Object> watches = weakSet();
  private final Set<Object> suspectConnections = weakSet();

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
        return suspectConnections.contains(provider.connectionOf(invocation.receiver()))
            ? invocation.proceed(invocation.receiver(), invocation.arguments()[0], true)
            : invocation.proceed();
    }
    throw new AssertionError();
  }

  private @Nullable Object write(Invocation invocation) throws Throwable {
    Object connection = invocation.receiver();
    boolean isWatch = provider.watchesForChanges(invocation.arguments()[0]);
    Guard guard = guardOf(connection);
    Object request =
        guard == null || !guard.enforces()
            ? invocation.proceed()
            : new TimedWrite(guard, provider.socketOf(connection)).proceed(invocation);
    if (isWatch) {
      watches.add(requireNonNull(request));
    }
    return request;
  }

  private @Nullable Object awaitReply(Invocation invocation) throws Throwable {
    Guard guard =
        watches.contains(invocation.arguments()[0]) ? null : guardOf(invocation.receiver());
    return guard == null
        ? invocation.proceed()
        : new ReplyWait(guard, invocation, provider, suspectConnections).await();
  }

  private @Nullable Guard guardOf(Object connection) {
    Destination server = provider.destinationOf(connection);
    Guard guard = routes.to(server).guard("", "", null);
    return guard != null && (Guard.isUnmatched(guard) || guard.written.match.namesPortOf(server))
        ? guard
        : null;
  }

  private static Set<Object> weakSet() {
    return Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  }
}
