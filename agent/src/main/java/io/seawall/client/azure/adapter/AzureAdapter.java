package io.seawall.client.azure.adapter;

import io.seawall.client.azure.AzureHooks.Operation;
import io.seawall.client.http.Resends;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.JdkInternals;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the Azure SDK from sending a write again after our timeout. An idempotency key makes no
 * difference, since a policy of the SDK's pipeline may give the resend another.
 */
public final class AzureAdapter implements Adapter {
  public AzureAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    if (invocation.operation() == Operation.STORAGE_VERDICT) {
      overrule(invocation.receiver());
      return null;
    }
    Throwable failure = Resends.needWatching() ? failureIn(invocation) : null;
    return failure != null && Resends.behind(failure) != null ? false : invocation.proceed();
  }

  private static void overrule(Object verdict) throws ReflectiveOperationException {
    Class<?> type = verdict.getClass();
    Object failure = JdkInternals.field(type, "unwrappedThrowable").get(verdict);
    if (Resends.behind((Throwable) failure) != null) {
      JdkInternals.field(type, "canBeRetried").set(verdict, false);
    }
  }

  /** Null if the question is about a response. */
  private static @Nullable Throwable failureIn(Invocation invocation)
      throws ReflectiveOperationException {
    Object subject = invocation.arguments()[0];
    return (Throwable)
        (invocation.operation() == Operation.RETRY_ON_CONDITION
            ? subject.getClass().getMethod("getThrowable").invoke(subject)
            : subject);
  }
}
