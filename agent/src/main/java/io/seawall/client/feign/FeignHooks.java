package io.seawall.client.feign;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/**
 * Where Feign sends a request and decides to send it again, whatever its retryer and its client.
 */
public final class FeignHooks {
  private static final String RETRYER = "feign/Retryer";
  private static final String CLIENT = "feign/Client";
  private static final String ASYNC_CLIENT = "feign/AsyncClient";
  private static final String REQUEST = "(Lfeign/Request;Lfeign/Request$Options;";

  /** Public, since the adapter is in another class loader. */
  public enum Operation {
    SEND,
    SEND_ASYNC,
    RETRY
  }

  private FeignHooks() {}

  public static Client client() {
    return new Client(
            "io.seawall.client.feign.adapter.FeignAdapter",
            "feign.Retryer",
            Arrays.asList(
                Hook.around(CLIENT, "execute", REQUEST + ")Lfeign/Response;", Operation.SEND)
                    .atSitesOf(CLIENT)
                    .onlyWithin("feign/SynchronousMethodHandler"),
                Hook.around(
                        ASYNC_CLIENT,
                        "execute",
                        REQUEST + "Ljava/util/Optional;)Ljava/util/concurrent/CompletableFuture;",
                        Operation.SEND_ASYNC)
                    .atSitesOf(ASYNC_CLIENT)
                    .onlyWithin("feign/AsynchronousMethodHandler"),
                Hook.around(
                        RETRYER,
                        "continueOrPropagate",
                        "(Lfeign/RetryableException;)V",
                        Operation.RETRY)
                    .atSitesOf(RETRYER)))
        .named("Feign")
        .inPackages("feign")
        .calledThrough(new Api("Feign", "target", "feign/", "Feign$Builder"));
  }
}
