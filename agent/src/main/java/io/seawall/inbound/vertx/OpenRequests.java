package io.seawall.inbound.vertx;

import static java.util.Objects.requireNonNull;

import io.seawall.call.DeadlineSource;
import io.seawall.client.WeakIdentityMap;
import io.seawall.guard.Deadline;
import io.seawall.inbound.AdmittedRequest;
import io.seawall.jvm.JdkInternals;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerResponse;
import java.lang.reflect.Method;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds an admitted request by its response, or by the context that Vert.x makes for it. */
final class OpenRequests extends DeadlineSource {
  /** Its key in the context's local data, which Quarkus copies when it makes a further context. */
  private static final String ADMITTED = "io.seawall.admitted";

  private final WeakIdentityMap<Object, OpenRequest> byResponse = new WeakIdentityMap<>();

  /** Its type has moved between versions. Null until a request has been admitted. */
  private volatile @Nullable Method localData;

  OpenRequest add(AdmittedRequest admitted, HttpServerResponse response) {
    Context context = requireNonNull(Vertx.currentContext());
    if (localData == null) {
      localData = findLocalData(context);
    }
    if (admitted.deadline() != null) {
      register();
    }
    Map<Object, Object> data = requireNonNull(localDataOf(context));
    OpenRequest request = new OpenRequest(admitted, response, () -> byResponse.remove(response));
    byResponse.put(response, request);
    // The adapter puts ours around whichever handlers are set, and so around none.
    response.endHandler(null);
    response.headersEndHandler(null);
    data.put(ADMITTED, request);
    return request;
  }

  @Nullable OpenRequest withResponse(Object response) {
    return localData == null ? null : byResponse.get(response);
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

  @SuppressWarnings("unchecked")
  private @Nullable Map<Object, Object> localDataOf(Context context) {
    Method method = requireNonNull(localData);
    try {
      return method.getDeclaringClass().isInstance(context)
          ? (Map<Object, Object>) method.invoke(context)
          : null;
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
