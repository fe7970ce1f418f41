package io.seawall.client.apache.wire;

import io.seawall.client.apache.ApacheHooks.Operation;
import io.seawall.client.apache.ApacheTry;
import io.seawall.client.http.ProgressStream;
import io.seawall.hook.Adapter;
import io.seawall.hook.Invocation;
import io.seawall.route.Routes;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Tells the try on this thread what HttpCore does for it. It serves both versions. */
public final class WireAdapter implements Adapter {
  public WireAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    ApacheTry<?> owner = ApacheTry.onThisThread();
    if (owner == null) {
      return invocation.proceed();
    }
    Object receiver = invocation.receiver();
    if (invocation.operation() == Operation.PAUSE) {
      owner.pause((Long) receiver.getClass().getMethod("toMilliseconds").invoke(receiver));
      return null;
    }
    if (invocation.operation() == Operation.EXCHANGE) {
      owner.using(invocation.arguments()[1]);
      try {
        owner.transmitting(invocation.arguments()[0]);
        return invocation.proceed();
      } finally {
        owner.using(null);
      }
    }
    if (invocation.operation() == Operation.TRANSMIT) {
      owner.transmitting(invocation.arguments()[0]);
    } else if (owner.watchesProgress()) {
      OutputStream network = (OutputStream) invocation.arguments()[0];
      return invocation.proceed(receiver, new ProgressStream(network, owner));
    }
    return invocation.proceed();
  }
}
