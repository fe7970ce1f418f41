package io.seawall.client.reactor.adapter;

import java.net.SocketAddress;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * Gives the client the answer that we took from the application's supplier of addresses, which may
 * take turns among hosts.
 */
final class SuppliedAddress implements Supplier<SocketAddress> {
  private final SocketAddress first;
  private final Supplier<? extends SocketAddress> later;
  private final AtomicBoolean given = new AtomicBoolean();

  SuppliedAddress(SocketAddress first, Supplier<? extends SocketAddress> later) {
    this.first = first;
    this.later = later;
  }

  @Override
  public SocketAddress get() {
    return given.getAndSet(true) ? later.get() : first;
  }
}
