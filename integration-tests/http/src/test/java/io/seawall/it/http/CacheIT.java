package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A client's own cache is not the destination. */
final class CacheIT {
  private static final Reply CACHEABLE =
      status(200, "ok", "Cache-Control: max-age=3600", "Content-Length: 2");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - name: all
            match: {path: /all/*}
            retry: {backoff: 1ms}
            breaker: {statuses: 5xx, consecutive-failures: 1, open: 1h}
            fallback: {status: 200, body: spare}
          - {name: breaker, match: {path: /breaker}, breaker: {statuses: 5xx, consecutive-failures: 1, open: 1h}}
          - {name: rate, match: {path: /rate/*}, rate-limit: 1/h}
          """);

  static Stream<Caller> callers() {
    List<Client> others =
        List.of(
            Client.APACHE_4.with("Apache 4.5", "apache4 apache4-cache"),
            Client.APACHE_5.with("Apache 5.6", "apache5 apache5-cache"),
            Client.ASYNC_5.with("Async 5.6", "apache5 apache5-cache"),
            Client.URL);
    return Stream.concat(Caller.okHttp(), Caller.of(others));
  }

  static Stream<Caller> withOnlyIfCached() {
    return callers().filter(caller -> !caller.isUrlConnection());
  }

  /** Those whose interceptors can answer in the server's place. */
  static Stream<Caller> withStandIns() {
    return Stream.concat(Caller.okHttp(), Caller.of(List.of(Client.APACHE_5)));
  }

  private static Order get(Caller caller, FaultServer server, String path) {
    return RIG.get(caller, server, path).with("cache", true);
  }

  @ParameterizedTest
  @MethodSource("withOnlyIfCached")
  void aMissIsNoFailureAndGetsNoFallback(Caller caller) throws Exception {
    FaultServer server = RIG.server(OK);
    Order cacheOnly = get(caller, server, "/all/item").header("Cache-Control", "only-if-cached");

    assertThat(cacheOnly.call(2)).extracting(HttpOutcome::status).containsOnly(504);
    assertThat(server.requests()).isEmpty();
    get(caller, server, "/all/item").call().isOk();
  }

  @ParameterizedTest
  @MethodSource("callers")
  void anOpenBreakerLetsTheCacheBeRead(Caller caller) throws Exception {
    FaultServer server = RIG.server(CACHEABLE, status(500, "broken"));
    get(caller, server, "/all/item").call().isOk();
    Order other = get(caller, server, "/all/other").with("marker", "Seawall-Fallback");
    assertThat(other.call(2))
        .extracting(outcome -> outcome.seen().text("marker"))
        .containsExactly("status 500", "breaker");

    get(caller, server, "/all/item").call().isOk();
    assertThat(server.requests()).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("callers")
  void aRateLimitRefusesOnlyWhatNeedsTheNetwork(Caller caller) throws Exception {
    FaultServer server = RIG.server(CACHEABLE);
    get(caller, server, "/rate/item").call(3).forEach(HttpOutcome::isOk);
    get(caller, server, "/rate/other").call().isRefusal("rate");

    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("withStandIns")
  void anInterceptorsOwnStoreStillAnswersBehindAnOpenBreaker(Caller caller) throws Exception {
    FaultServer server = RIG.server(status(500, "broken"));
    Order order = RIG.get(caller, server, "/breaker");
    order.call().is(500, "broken");
    order.call().isRefusal("breaker");

    order.with("interceptor", "offline").call().is(200, "x");
    assertThat(server.requests()).hasSize(1);
  }
}
