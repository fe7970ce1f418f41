package io.seawall.it.http;

import java.util.stream.Stream;

/** A client, used in a blocking or an asynchronous way. */
record Caller(Client client, boolean async) {
  static Stream<Caller> all() {
    return Client.MAIN.stream()
        .flatMap(
            client -> client.family().async().stream().map(async -> new Caller(client, async)));
  }

  static Stream<Caller> blocking() {
    return all().filter(caller -> !caller.async);
  }

  static Stream<Caller> okHttp() {
    return all().filter(caller -> !caller.isJdk());
  }

  static Stream<Caller> jdk() {
    return all().filter(Caller::isJdk);
  }

  boolean isJdk() {
    return client.family().equals(Client.Family.JDK);
  }

  /** Gives up on a call in the way that this client offers. */
  Pending giveUp(Pending call) {
    return isJdk() && !async ? call.interrupt() : call.cancel();
  }

  @Override
  public String toString() {
    return client + (async ? ", async" : ", blocking");
  }
}
