package io.seawall.client.jdk;

import io.seawall.client.http.OpenCalls;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Target;
import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.log.Log;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * A client that is shut down runs to completion the requests that it was given. Those that we hold
 * are among them, so it hears of the shutdown only when they are done. Its own {@code close} and
 * {@code awaitTermination} then wait as long as they should.
 */
final class Shutdowns {
  private final OpenCalls.Index<JdkCall> open = new OpenCalls.Index<>();

  /** From the object that the application holds to the one that shuts down. Null before Java 21. */
  private final @Nullable Field implementation;

  Shutdowns() throws ReflectiveOperationException {
    implementation =
        JdkInternals.VERSION < 21
            ? null
            : JdkInternals.field(JdkAdapter.internal("HttpClientFacade"), "impl");
  }

  @Nullable OpenCalls<JdkCall> callsOf(Object client) throws IllegalAccessException {
    return implementation == null ? null : open.of(implementation.get(client));
  }

  @Nullable Object shutdown(Invocation invocation) throws Throwable {
    Object client = invocation.receiver();
    Target shutdown = invocation.target();
    return open.of(client).closeLater(() -> run(shutdown, client)) ? null : invocation.proceed();
  }

  @Nullable Object shutdownNow(Invocation invocation) throws Throwable {
    open.of(invocation.receiver()).all().forEach(JdkCall::clientStops);
    return invocation.proceed();
  }

  private static void run(Target shutdown, Object client) {
    try {
      shutdown.invoke(client);
    } catch (Throwable fault) {
      Log.fault("a client was not shut down", fault);
    }
  }
}
