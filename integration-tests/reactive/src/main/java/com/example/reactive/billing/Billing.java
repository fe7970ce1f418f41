package com.example.reactive.billing;

import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** A class that a policy names. It assembles calls and subscribes to none. */
public final class Billing {
  private Billing() {}

  public static Mono<String> assemble(Supplier<Mono<String>> call) {
    return call.get();
  }
}
