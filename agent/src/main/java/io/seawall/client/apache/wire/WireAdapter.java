package io.seawall.client.apache.wire;

import static io.seawall.client.apache.ApacheHooks.OLDEST_VERSION;

import io.seawall.client.apache.ApacheAttempt;
import io.seawall.client.apache.ApacheHooks.Operation;
import io.seawall.client.apache.LocalCloses;
import io.seawall.client.http.ProgressStream;
import io.seawall.client.http.UploadStages;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.log.Log;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the attempt on this thread what the client does with connections. It serves both versions.
 */
public final class WireAdapter implements Adapter {
  private volatile boolean versionChecked;

  public WireAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    ApacheAttempt<?> owner = ApacheAttempt.of(invocation);
    Object receiver = invocation.receiver();
    Object[] arguments = invocation.arguments();
    if (invocation.operation() == Operation.SHUT_DOWN) {
      LocalCloses.poolShutsDown(receiver);
      return null;
    }
    if (owner == null) {
      if (invocation.operation() == Operation.DIRECT && !versionChecked) {
        checkVersion();
      }
      return invocation.proceed();
    }
    switch ((Operation) invocation.operation()) {
      case ROUTE:
        owner.routing(receiver, arguments);
        return invocation.proceed();
      case LEASE:
        return owner.lease(invocation);
      case SET_ABORT:
        return owner.keepsAbortOf(receiver) ? null : invocation.proceed();
      case CONNECT:
        return owner.connect(invocation);
      case EXCHANGE:
        return owner.exchange(invocation);
      case TRANSMIT:
        owner.transmitting(arguments[0]);
        return null;
      case WRITE_BODY:
        return writeBody(invocation, owner);
      case PAUSE:
        owner.pause((Long) receiver.getClass().getMethod("toMilliseconds").invoke(receiver));
        return null;
      default:
        return invocation.proceed();
    }
  }

  private static @Nullable Object writeBody(Invocation invocation, ApacheAttempt<?> owner)
      throws Throwable {
    OutputStream out = (OutputStream) invocation.arguments()[0];
    OutputStream network = owner.watchesProgress() ? new ProgressStream(out, owner) : out;
    UploadStages stages = new UploadStages(owner.trail);
    invocation.proceed(invocation.receiver(), new WatchedStream(network, stages));
    stages.sourceEnded();
    return null;
  }

  private void checkVersion() {
    versionChecked = true;
    try {
      Class.forName("org.apache.http.impl.client.CloseableHttpClient");
    } catch (ClassNotFoundException tooOld) {
      Log.unprotected(
          "calls through Apache HttpClient before " + OLDEST_VERSION + " are not protected");
    }
  }
}
