package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Which calls a policy reaches. Each policy has its own number of tries, which the server counts.
 */
final class MatchingIT {
  private static final Reply BUSY = status(503, "busy");

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
          """
          - {name: watch, match: {path: /api/watch}, mode: off}
          - name: api
            match: {path: /api/**}
            timeout: 1s
            bulkhead: 1
            breaker: {consecutive-failures: 1, open: 1m}
          - name: class
            match: {host: shared.seawall.test, class: io.seawall.it.http.app.billing.**}
            retry: {attempts: 5, backoff: 1ms}
          - {name: host, match: {host: "*.seawall.test"}, retry: {attempts: 4, backoff: 1ms}}
          - {name: path, match: {path: /orders/*/lines}, retry: {attempts: 3, backoff: 1ms}, bulkhead: 1}
          - {name: method, match: {method: HEAD}, retry: {attempts: 2, backoff: 1ms}}
          - {name: all, match: {path: /all}, timeout: 1m, retry: on, breaker: on, bulkhead: 9}
          """);

  private static int tries(Caller caller, String host, String path, String field, String value)
      throws IOException {
    FaultServer server = RIG.server(BUSY);
    HttpOutcome outcome =
        RIG.get(caller, server, path).with("url", server.url(host, path)).with(field, value).call();
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(503);
    return server.requests().size();
  }

  @EachCaller
  void aHostMatchesAsWrittenInAnyLetterCase(Caller caller) throws Exception {
    assertThat(tries(caller, "Orders.Seawall.TEST", "/", "method", "GET")).isEqualTo(4);
    assertThat(tries(caller, "seawall.test", "/", "method", "GET")).isEqualTo(1);
  }

  @EachCaller
  void aPathMatchesWithoutItsQuery(Caller caller) throws Exception {
    assertThat(tries(caller, "127.0.0.1", "/orders/7/lines?page=2", "method", "GET")).isEqualTo(3);
    assertThat(tries(caller, "127.0.0.1", "/orders/7/8/lines", "method", "GET")).isEqualTo(1);
  }

  @EachCaller
  void aMethodMatches(Caller caller) throws Exception {
    assertThat(tries(caller, "127.0.0.1", "/", "method", "HEAD")).isEqualTo(2);
  }

  @EachCaller
  void twoPackagesThatCallOneHostGetDifferentPolicies(Caller caller) throws Exception {
    assertThat(tries(caller, "shared.seawall.test", "/", "caller", "billing")).isEqualTo(5);
    assertThat(tries(caller, "shared.seawall.test", "/", "caller", "reports")).isEqualTo(4);
  }

  @EachCaller
  void howeverTheClientIsReachedTheCallIsProtectedOnce(Caller caller) throws Exception {
    for (String via : List.of("lambda", "reference", "reflection", "decorators")) {
      assertThat(tries(caller, "127.0.0.1", "/orders/7/lines", "via", via)).as(via).isEqualTo(3);
    }
  }

  @EachCaller
  void anUnmatchedOrHealthyCallLooksAsItDoesAlone(Caller caller) throws Exception {
    for (String path : List.of("/unmatched", "/all")) {
      FaultServer server = RIG.server(status(201, "made", "X-Marker: m"));
      HttpOutcome alone =
          RIG.alone(caller, server, path).sending("POST", "order").header("X-Tenant", "7").call();
      HttpOutcome outcome =
          RIG.get(caller, server, path).sending("POST", "order").header("X-Tenant", "7").call();

      for (String field :
          List.of("status", "body", "marker", "ownRequest", "canceled", "executed", "handled")) {
        assertThat(outcome.seen().text(field))
            .as(path + " " + field)
            .isEqualTo(alone.seen().text(field));
      }
      assertThat(server.requests())
          .extracting(Exchange::head)
          .hasSize(2)
          .containsOnly(server.requests().get(0).head());
      assertThat(server.requests()).extracting(Exchange::body).containsOnly("order");
    }
  }

  @SharedRule
  void aLongPollCanBeExemptFromItsHostsPolicy(Caller caller) throws Exception {
    Hold hold = new Hold();
    FaultServer server = RIG.server(hold.then(OK));
    List<Pending> watches = RIG.get(caller, server, "/api/watch").start(2);
    server.awaitRequests(2);

    RIG.get(caller, server, "/api/items").call().isTimeout(caller.client());
    RIG.get(caller, server, "/api/items").call().isRefusal("breaker");
    Pending later = RIG.get(caller, server, "/api/watch").start();
    assertThat(later.within(1000)).isEmpty();
    hold.release();
    Pending.outcomes(watches).forEach(HttpOutcome::isOk);
    later.outcome().isOk();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theLogIsCappedAndNothingShowsASecret(boolean jdk) throws Exception {
    Client client = jdk ? Client.JDK : Client.OKHTTP_4;
    String policy =
        "policies: [{name: guarded, timeout: 1s, breaker: {consecutive-failures: 1, open: 1m}}]";
    try (App app = new App(client, policy)) {
      // Time that a cold client spends before it connects is not held against the server.
      app.get(RIG.server(), "/").call(2);
      FaultServer server = RIG.server(SILENCE);
      Order order =
          new Order(app, server.url("user:s3cret@127.0.0.1", "/x?token=s3cret"))
              .header("Authorization", "s3cret");
      List<HttpOutcome> outcomes = new ArrayList<>(List.of(order.call().isTimeout(client)));
      order.call(300).forEach(outcome -> outcomes.add(outcome.isRefusal("breaker")));

      assertThat(outcomes).noneMatch(outcome -> outcome.messages().contains("s3cret"));
      assertThat(app.stderrWith("seawall: timeout", "seawall: breaker:"))
          .doesNotContain("s3cret", "token");
      assertThat(app.stderr().lines()).hasSizeBetween(3, 30);
    }
  }

  @Test
  void aMillionQuickCallsWithALongTimeoutFitInASmallHeap() throws Exception {
    try (App app =
        new App(
            Client.OKHTTP_3,
            "policies: [{name: all, timeout: 1h}]",
            "-Xmx24m",
            "-XX:TieredStopAtLevel=4")) {
      Pending calls =
          app.get(RIG.server(), "/").with("cached", true).with("times", 1_000_000).start();
      assertThat(calls.within(100_000).orElseThrow().seen().number("length")).isEqualTo(1_000_000);
    }
  }
}
