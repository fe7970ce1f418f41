package io.seawall.client.url;

import io.seawall.client.url.UrlHooks.Operation;
import io.seawall.guard.Guard;
import io.seawall.hook.Adapter;
import io.seawall.hook.Invocation;
import io.seawall.policy.Destination;
import io.seawall.route.Routes;
import java.io.ByteArrayOutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/** Guards an {@code HttpURLConnection} from the first of its methods that can reach the network. */
public final class UrlAdapter implements Adapter {
  private final Routes routes;
  private final Internals internals;

  public UrlAdapter(Routes routes) throws ReflectiveOperationException {
    this.routes = routes;
    internals = new Internals();
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Operation operation = (Operation) invocation.operation();
    if (operation == Operation.TRANSMIT || operation == Operation.RELEASE) {
      Sockets sockets = Sockets.onThisThread();
      if (sockets != null && operation == Operation.TRANSMIT) {
        sockets.transmitting(
            invocation.receiver(), (ByteArrayOutputStream) invocation.arguments()[1]);
      } else if (sockets != null) {
        sockets.released(invocation.receiver());
      }
      return null;
    }
    HttpURLConnection connection = (HttpURLConnection) invocation.receiver();
    UrlExchange exchange = internals.exchangeOf(connection);
    if (operation == Operation.DISCONNECT) {
      return exchange != null && exchange.disconnect() ? null : invocation.proceed();
    }
    if (isMisuse(operation, connection)) {
      return invocation.proceed();
    }
    if (exchange != null && !exchange.mayStartAfresh()) {
      return exchange.step(invocation);
    }
    Guard guard =
        exchange == null && internals.hasBegun(connection) ? null : guardFor(operation, connection);
    if (guard != null) {
      return new UrlExchange(guard, invocation, internals).step(invocation);
    }
    if (exchange != null) {
      internals.attach(connection, null);
    }
    return invocation.proceed();
  }

  /** The JDK fails these at once, in its own way. */
  private static boolean isMisuse(Operation operation, HttpURLConnection connection) {
    return operation == Operation.OUTPUT
        ? !connection.getDoOutput()
        : operation == Operation.INPUT && !connection.getDoInput();
  }

  private @Nullable Guard guardFor(Operation operation, HttpURLConnection connection) {
    URL url = connection.getURL();
    String method = UrlExchange.methodOf(connection, operation);
    Guard guard =
        routes
            .to(Destination.http(url.getProtocol(), url.getHost(), url.getPort()))
            .guard(method, url.getPath(), null);
    return guard == null || JdkFetches.include(connection, internals) ? null : guard;
  }
}
