package io.seawall.inbound.vertx;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.seawall.call.DeadlineSource;
import io.seawall.client.WeakIdentityMap;
import io.seawall.guard.Deadline;
import io.seawall.inbound.AdmittedRequest;
import io.seawall.jvm.JdkInternals;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.lang.reflect.Method;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds an admitted request by its response, or by the context that Vert.x makes for it. */
final class OpenRequests extends DeadlineSource {
  /** Its key in the context's local data, which Quarkus copies when it makes a further context. */
  private static final String ADMITTED = "io.seawall.admitted";

  private final WeakIdentityMap<Object, OpenRequest> byResponse = new WeakIdentityMap<>();

  private volatile boolean hasHadAny;

  /** Its type has moved between versions. Null until a request has had a context. */
  private volatile @Nullable Method localData;

  private final Method channel;

  OpenRequests() throws ReflectiveOperationException {
    Class<?> connection =
        Class.forName("io.vertx.core.net.impl.ConnectionBase", false, Vertx.class.getClassLoader());
    channel = JdkInternals.method(connection, "channel");
  }

  OpenRequest add(AdmittedRequest admitted, HttpServerRequest incoming) {
    HttpServerResponse response = incoming.response();
    Map<Object, Object> data = dataOfOwnContext();
    hasHadAny = true;
    if (admitted.deadline() != null) {
      register();
    }
    OpenRequest request =
        new OpenRequest(
            admitted,
            response,
            (Channel) ask(channel, incoming.connection()),
            () -> byResponse.remove(response));
    byResponse.put(response, request);
    // The adapter puts ours around whichever handlers are set, and so around none.
    response.bodyEndHandler(null);
    response.closeHandler(null);
    response.headersEndHandler(null);
    if (data != null) {
      data.put(ADMITTED, request);
    }
    return request;
  }

  @Nullable OpenRequest withResponse(Object response) {
    return hasHadAny ? byResponse.get(response) : null;
  }

  @Nullable OpenRequest current() {
    Context context = localData == null ? null : Vertx.currentContext();
    Map<Object, Object> data = context == null ? null : localDataOf(context);
    return data == null ? null : (OpenRequest) data.get(ADMITTED);
  }

  /** One task of a worker pool runs the blocking code of many requests, so the context decides. */
  @Override
  protected @Nullable Deadline deadlineInPlaceOf(@Nullable Deadline ofTheTask) {
    if (Vertx.currentContext() == null) {
      return ofTheTask;
    }
    OpenRequest request = current();
    Deadline deadline = request == null ? null : request.admitted.deadline();
    return deadline == null || Context.isOnEventLoopThread() ? deadline : deadline.handedOff();
  }

  /** Null for a pipelined request in 4.0, which is served in a context that others share. */
  private @Nullable Map<Object, Object> dataOfOwnContext() {
    Context context = Vertx.currentContext();
    if (context == null || !context.getClass().getName().endsWith(".DuplicatedContext")) {
      return null;
    }
    if (localData == null) {
      localData = findLocalData(context);
    }
    return localDataOf(context);
  }

  @SuppressWarnings("unchecked")
  private @Nullable Map<Object, Object> localDataOf(Context context) {
    return (Map<Object, Object>) ask(requireNonNull(localData), context);
  }

  private static @Nullable Object ask(Method getter, Object owner) {
    try {
      return getter.getDeclaringClass().isInstance(owner) ? getter.invoke(owner) : null;
    } catch (ReflectiveOperationException hasNone) {
      return null;
    }
  }

  private static Method findLocalData(Context context) {
    try {
      Method method = context.getClass().getMethod("localContextData");
      return JdkInternals.method(method.getDeclaringClass(), method.getName());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
