package io.seawall.client.url;

import io.seawall.client.http.HttpThread;
import io.seawall.client.http.Stage;
import io.seawall.client.url.UrlHooks.Operation;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.policy.destination.Destination;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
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
    Sockets sockets = Sockets.inUse(invocation.context());
    switch (operation) {
      case OPEN_SOCKET:
      case ASK_FOR_COOKIES:
      case TRANSMIT:
      case RELEASE:
        if (sockets != null) {
          notice(invocation, sockets);
        }
        return null;
      default:
        return step(invocation, operation);
    }
  }

  private static void notice(Invocation invocation, Sockets sockets) throws Throwable {
    Object receiver = invocation.receiver();
    Object[] arguments = invocation.arguments();
    if (invocation.operation() == Operation.RELEASE) {
      sockets.released(receiver);
    } else if (invocation.operation() == Operation.TRANSMIT) {
      sockets.transmitting(receiver, (ByteArrayOutputStream) arguments[1]);
      sockets.owner.transmitting(arguments[0], receiver, invocation.context());
    } else if (invocation.operation() == Operation.ASK_FOR_COOKIES) {
      sockets.owner.enter(receiver, Stage.LOCAL);
    } else {
      try {
        sockets.owner.opensSocket(receiver, invocation.context());
      } catch (IOException rejection) {
        throw invocation.deliberate(new UrlAttempt.Rejected(rejection));
      }
    }
  }

  private @Nullable Object step(Invocation invocation, Operation operation) throws Throwable {
    HttpURLConnection connection = (HttpURLConnection) invocation.receiver();
    UrlCall call = internals.callOf(connection);
    if (operation == Operation.DISCONNECT) {
      return call != null && call.disconnect() ? null : invocation.proceed();
    }
    if (isMisuse(operation, connection)) {
      return invocation.proceed();
    }
    if (call != null && !call.mayStartAfresh()) {
      return call.step(invocation);
    }
    Guard guard =
        call == null && internals.hasBegun(connection) ? null : guardFor(operation, connection);
    if (guard != null) {
      return new UrlCall(guard, invocation, internals).step(invocation);
    }
    if (call != null) {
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
    String method = UrlCall.methodOf(connection, operation);
    HttpThread.beginsRequest(method);
    Guard guard =
        routes
            .to(Destination.http(url.getProtocol(), url.getHost(), url.getPort()))
            .guard(method, url.getPath(), null);
    return guard == null || JdkFetches.include(connection, internals) ? null : guard;
  }
}
