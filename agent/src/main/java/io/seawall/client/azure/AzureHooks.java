package io.seawall.client.azure;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/** Where the Azure SDK decides to send a request again, whatever its strategy and its client. */
public final class AzureHooks {
  private static final String POLICIES = "com/azure/core/http/policy/";
  private static final String STRATEGY = POLICIES + "RetryStrategy";
  private static final String STORAGE = "com/azure/storage/common/policy/RequestRetryPolicy";

  /** Public, since the adapter is in another class loader. */
  public enum Operation {
    RETRY_AFTER_EXCEPTION,
    RETRY_ON_CONDITION,
    STORAGE_VERDICT
  }

  private AzureHooks() {}

  public static Client client() {
    return new Client(
        "io.seawall.client.azure.adapter.AzureAdapter",
        "com.azure.core.http.policy.RetryStrategy",
        Arrays.asList(
            question(
                "shouldRetryException", "java/lang/Throwable", Operation.RETRY_AFTER_EXCEPTION),
            question(
                "shouldRetryCondition",
                POLICIES + "RequestRetryCondition",
                Operation.RETRY_ON_CONDITION),
            // The clients of blobs, queues and files have a policy of their own.
            Hook.result(
                STORAGE,
                "shouldErrorBeRetried",
                "(Ljava/lang/Throwable;II)L" + STORAGE + "$ExceptionRetryStatus;",
                Operation.STORAGE_VERDICT)));
  }

  private static Hook question(String name, String parameter, Operation operation) {
    return Hook.around(STRATEGY, name, "(L" + parameter + ";)Z", operation)
        .atSitesOf(STRATEGY)
        .onlyWithin(POLICIES + "RetryPolicy");
  }
}
