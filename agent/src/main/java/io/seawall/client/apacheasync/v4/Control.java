package io.seawall.client.apacheasync.v4;

import static java.util.Objects.requireNonNull;

import io.seawall.jvm.Privileged;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.conn.ManagedNHttpClientConnection;
import org.jspecify.annotations.Nullable;

/**
 * Sees the application suspend and resume its connection. It is a proxy because the client's {@code
 * IOControl} is the connection itself, and an application may cast it to that.
 */
final class Control implements InvocationHandler {
  private static final @Nullable ClassLoader LOADER =
      Privileged.loaderOf(ManagedNHttpClientConnection.class);
  private static final Class<?>[] CONNECTION = {ManagedNHttpClientConnection.class};
  private static final Class<?>[] PLAIN = {IOControl.class};

  final IOControl asSeenByTheApplication;
  private final Attempt4 attempt;
  private final IOControl real;

  Control(Attempt4 attempt, IOControl real) {
    this.attempt = attempt;
    this.real = real;
    asSeenByTheApplication =
        (IOControl)
            Proxy.newProxyInstance(
                LOADER, real instanceof ManagedNHttpClientConnection ? CONNECTION : PLAIN, this);
  }

  boolean isFor(IOControl connection) {
    return real == connection;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    switch (method.getName()) {
      case "suspendInput":
        attempt.inputIsWithheld(true);
        break;
      case "requestInput":
        attempt.inputIsWithheld(false);
        break;
      case "suspendOutput":
        attempt.sourceIsDry(attempt.awaitsSource());
        break;
      case "requestOutput":
        attempt.sourceIsDry(false);
        break;
      case "equals":
        return proxy == arguments[0];
      default:
        break;
    }
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
