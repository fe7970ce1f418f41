package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.OK;
import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.http.app.SearchDriver;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The real clients of Elasticsearch and OpenSearch, as they go from node to node. */
final class SearchClientsIT {
  private static final Client SEARCH =
      Client.drivenBy(
          SearchDriver.class, "Search clients", "apache4 async4 apache5 search frameworks");

  /** Well past the policies' timeout. */
  private static final Reply LATE = OK.after(4000);

  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
              """
              - {name: reports, match: {class: io.seawall.it.http.app.reports.*}, timeout: 1m}
              - {name: billing, match: {class: io.seawall.it.http.app.billing.*}, timeout: 2s}
              - {name: scrolls, match: {path: /_search/scroll/retried}, retry: {backoff: 1ms}}
              - {name: rate, match: {path: /rate}, rate-limit: 1/h}
              - {name: covered, match: {path: /covered}, rate-limit: 1/h, fallback: {status: 503}}
              - {name: breaker, match: {path: /breaker}, breaker: {consecutive-failures: 1, open: 1h}}
              - {name: logs, match: {path: [/logs/**, /_search/**]}, timeout: 2s}
              - name: spared
                match: {path: /spared/**}
                timeout: 2s
                fallback: {status: 503, methods: [POST]}
              - {name: listed, match: {path: /listed/**}, timeout: 2s, retry: {attempts: 1, methods: [PUT]}}
              """)
          .withInbound(
              "{name: front, match: {path: /front}, deadline: 1m, deadline-header: X-Timeout-Ms}")
          .withoutWarmUp();

  /** One of the clients, in one of its two loops. */
  record Way(String via, boolean async) {
    Order order(boolean withSeawall, String method, String path, FaultServer... nodes) {
      return RIG.app(SEARCH, withSeawall)
          .get(nodes[0], path)
          .sending(method, method.equals("GET") ? "" : "{}")
          .with("via", via)
          .with("async", async)
          .with(
              "nodes", Stream.of(nodes).map(node -> node.url("")).collect(Collectors.joining(" ")));
    }
  }

  static Stream<Way> ways() {
    return Stream.of("elasticsearch", "rest5", "opensearch", "transport")
        .flatMap(via -> Stream.of(new Way(via, false), new Way(via, true)));
  }

  @BeforeAll
  static void warmUp() throws IOException {
    FaultServer node = RIG.server(OK);
    for (boolean withSeawall : List.of(true, false)) {
      ways().forEach(way -> way.order(withSeawall, "POST", "/warm-up", node).call().is(200, ""));
    }
  }

  @ParameterizedTest
  @MethodSource("ways")
  void aWriteThatWeTimeOutGoesToNoOtherNode(Way way) throws Exception {
    FaultServer slow = RIG.server(LATE);
    FaultServer stalls = RIG.server(status(200, "{").then(SILENCE));
    FaultServer next = RIG.server(OK);
    Pending alone = way.order(false, "POST", "/logs/_doc", RIG.server(LATE), next).start();
    Pending inBody = way.order(true, "POST", "/logs/_bulk", stalls, next).start();
    Pending namedLikeARead =
        way.order(true, "POST", "/logs/_doc/_search", RIG.server(LATE), next).start();
    Pending scroll = way.order(true, "GET", "/_search/scroll/abc", RIG.server(LATE), next).start();
    Pending spared = way.order(true, "POST", "/spared/_doc", RIG.server(LATE), next).start();
    HttpOutcome outcome = way.order(true, "POST", "/logs/_doc", slow, next, RIG.server(OK)).call();
    outcome.isTimeoutInBody(SEARCH);
    assertThat(outcome.seen().number("dead")).isEqualTo(slow.port());
    Stream.of(inBody, namedLikeARead, scroll)
        .forEach(call -> call.outcome().isTimeoutInBody(SEARCH));
    assertThat(spared.outcome().messages() + spared.outcome().status()).contains("503");
    alone.outcome().is(200, "");
    assertThat(slow.requests()).singleElement().matches(Exchange::wasAbandoned);
    assertThat(next.requests()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("ways")
  void whatIsSafeToRepeatStillFailsOver(Way way) throws Exception {
    FaultServer next = RIG.server(OK);
    Pending alone = way.order(false, "POST", "/logs/_search", RIG.server(SILENCE), next).start();
    FaultServer unreachable = RIG.unreachableServer();
    Pending.outcomes(
            List.of(
                way.order(true, "GET", "/logs/_doc/1", RIG.server(SILENCE), next).start(),
                way.order(true, "POST", "/logs/_search", RIG.server(SILENCE), next).start(),
                way.order(true, "PUT", "/listed/_doc/1", RIG.server(SILENCE), next).start(),
                way.order(true, "POST", "/logs/_doc", unreachable, next).start(),
                way.order(true, "POST", "/logs/_bulk", RIG.refusingServer(), next).start()))
        .forEach(outcome -> outcome.is(200, ""));
    assertThat(next.requests())
        .extracting(Exchange::target)
        .containsExactlyInAnyOrder(
            "/logs/_doc/1", "/logs/_search", "/listed/_doc/1", "/logs/_doc", "/logs/_bulk");
    assertThat(alone.isDone()).as("with no agent, the search has an answer").isFalse();
  }

  @ParameterizedTest
  @MethodSource("ways")
  void aFailoverThatIsNotOfOurMakingGoesOnAsWithNoAgent(Way way) throws Exception {
    for (boolean withSeawall : List.of(false, true)) {
      FaultServer next = RIG.server(OK);
      way.order(
              withSeawall,
              "POST",
              "/logs/_doc",
              RIG.server(Reply.RESET),
              RIG.server(status(503, "")),
              next)
          .call()
          .is(200, "");
      assertThat(next.requests()).extracting(Exchange::body).containsExactly("{}");
    }
  }

  @ParameterizedTest
  @MethodSource("ways")
  void ofOurRejectionsOnlyTheBreakersMarksANodeAsDead(Way way) throws Exception {
    for (String path : List.of("/rate", "/covered", "/breaker")) {
      boolean isSick = path.equals("/breaker");
      FaultServer first = RIG.server(isSick ? Reply.RESET : OK);
      FaultServer next = RIG.server(OK);
      way.order(true, "GET", path, first).call();
      HttpOutcome outcome = way.order(true, "GET", path, first, next).call().is(200, "");
      assertThat(next.requests()).hasSize(1);
      assertThat(outcome.seen().text("dead")).as(path).isEqualTo(isSick ? "" + first.port() : "");
    }
  }

  @ParameterizedTest
  @MethodSource("ways")
  void aCallersShortDeadlineMarksNoNodeAsDead(Way way) throws Exception {
    FaultServer node = RIG.server(LATE);
    HttpOutcome outcome = way.order(true, "GET", "/logs/_doc/1", node).with("within", 1500).call();
    assertThat(outcome.messages()).contains("deadline");
    assertThat(node.requests()).hasSize(1);
    assertThat(outcome.seen().text("dead")).isEmpty();
  }

  @Test
  void aScrollIsNotRetried() throws Exception {
    FaultServer node = RIG.server(Reply.RESET, OK);
    new Way("elasticsearch", false)
        .order(true, "GET", "/_search/scroll/retried", node)
        .call()
        .isFailure(IOException.class);
    assertThat(node.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("ways")
  void theCallingClassHoldsForEveryNode(Way way) throws Exception {
    FaultServer last = RIG.server(SILENCE);
    HttpOutcome outcome =
        way.order(true, "GET", "/other", RIG.server(status(503, "")), last)
            .with("caller", "billing")
            .call();
    assertThat(outcome.isTimeoutInBody(SEARCH).messages()).contains("billing", ":" + last.port());
    assertThat(RIG.app(SEARCH, true).stderr()).doesNotContain("not protected");
  }
}
