package io.seawall.it.grpc.app;

import io.grpc.Context;

/** Uses gRPC's context without the rest of gRPC, as some tracing libraries do. */
public final class OnlyContext {
  private OnlyContext() {}

  public static void main(String[] arguments) {
    Context.Key<String> key = Context.key("span");
    Context.current().withValue(key, "kept").fork().run(() -> System.out.println(key.get()));
  }
}
