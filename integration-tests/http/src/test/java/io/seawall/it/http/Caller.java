package io.seawall.it.http;

import io.seawall.it.support.http.Wire;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestInfo;

/** A client, used in a blocking or an asynchronous way. */
record Caller(Client client, boolean async) {
  /** -Dcallers=REGEX runs the common rules on other clients of the matrix, chosen by name. */
  static Stream<Caller> all() {
    String names = System.getProperty("callers");
    return of(
        names == null
            ? Client.MAIN
            : Client.ALL.stream().filter(it -> it.name().matches(names)).toList());
  }

  /** The contract also holds for the clients that cannot have all that other tests need. */
  static Stream<Caller> allFor(TestInfo test) {
    return test.getTags().contains("contract") && System.getProperty("callers") == null
        ? Stream.of(all(), reactor(), of(Client.CONTRACT_ONLY)).flatMap(callers -> callers)
        : all();
  }

  static Stream<Caller> reactor() {
    return of(List.of(Client.REACTOR_OLD, Client.REACTOR));
  }

  /** With {@code DefaultHttpClient}, which shares no engine with the later clients of its jar. */
  static Stream<Caller> everyEngine() {
    return Stream.concat(all(), of(List.of(Client.APACHE_LEGACY))).distinct();
  }

  /** For a rule that lives wholly in shared code: one blocking and one asynchronous caller. */
  static Stream<Caller> oneOfEachKind() {
    return System.getProperty("callers") != null
        ? all()
        : Stream.of(new Caller(Client.OKHTTP_5, false), new Caller(Client.JDK, true));
  }

  /** Those that run the application's interceptors. */
  static Stream<Caller> intercepting() {
    return everyEngine().filter(caller -> caller.isOkHttp() || caller.isApache());
  }

  static Stream<Caller> of(List<Client> clients) {
    return clients.stream()
        .filter(Client::isInTier)
        .flatMap(
            client -> client.family().async().stream().map(async -> new Caller(client, async)));
  }

  /** Those that read no body until they are asked to. {@link AsyncApacheIT} has the others. */
  static Stream<Caller> pulling(TestInfo test) {
    return allFor(test).filter(caller -> !caller.client.family().isPushing());
  }

  static Stream<Caller> blocking() {
    return all().filter(caller -> !caller.async);
  }

  static Stream<Caller> okHttp() {
    return of(Client.MAIN).filter(Caller::isOkHttp);
  }

  static Stream<Caller> asyncOkHttp() {
    return okHttp().filter(Caller::async);
  }

  /** Those with HTTP/2 and WebSockets. */
  static Stream<Caller> modern() {
    return of(Client.MAIN).filter(caller -> !caller.client.family().isClassic());
  }

  static Stream<Caller> modernBlocking() {
    return modern().filter(caller -> !caller.async);
  }

  static Stream<Caller> jdk() {
    return of(Client.MAIN).filter(Caller::isJdk);
  }

  /** Each protocol that it speaks, without TLS. */
  List<Wire> plainWires() {
    return client.family().wires().stream().filter(wire -> !wire.tls()).toList();
  }

  boolean isJdk() {
    return client.family().equals(Client.Family.JDK);
  }

  boolean isOkHttp() {
    return client.family().equals(Client.Family.OKHTTP);
  }

  boolean isApache() {
    return client.family().isApache();
  }

  boolean isReactor() {
    return client.family().equals(Client.Family.REACTOR);
  }

  boolean isUrlConnection() {
    return client.family().equals(Client.Family.URL);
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
