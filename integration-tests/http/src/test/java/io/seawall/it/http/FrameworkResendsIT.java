package io.seawall.it.http;

import static io.seawall.it.support.http.Reply.SILENCE;
import static io.seawall.it.support.http.Reply.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.http.app.AwsDriver;
import io.seawall.it.http.app.AzureDriver;
import io.seawall.it.http.app.FeignDriver;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.http.Exchange;
import io.seawall.it.support.http.FaultServer;
import io.seawall.it.support.http.Reply;
import io.seawall.it.support.http.Wire;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Our timeout does not make Feign, an AWS SDK or the Azure SDK send a write again. */
final class FrameworkResendsIT {
  private static final String JARS = "frameworks apache4 apache5 okhttp4";
  private static final Client FEIGN = Client.drivenBy(FeignDriver.class, "Feign", JARS);
  private static final Client AWS = Client.drivenBy(AwsDriver.class, "AWS SDK", JARS);
  private static final Client AZURE =
      Client.drivenBy(AzureDriver.class, "Azure SDK", "azure reactor1.0 azure-storage okhttp4");
  private static final Reply DONE = status(200, "{}", "Content-Length: 2");
  private static final String ORDER = "{\"item\":1}";

  /** Each policy has one try, so every resend here is the framework's. */
  @RegisterExtension
  static final HttpRig RIG =
      new HttpRig(
              """
          - {name: plain, match: {path: /plain/**}, timeout: 2s}
          - name: listed
            match: {path: /listed/**}
            timeout: 2s
            retry: {attempts: 1, methods: [POST]}
          - name: keyed
            match: {path: /keyed/**}
            timeout: 2s
            retry: {attempts: 1, idempotency-header: Idempotency-Key}
          - name: spare
            match: {path: /spare/**}
            timeout: 2s
            fallback: {status: 503, headers: {Retry-After: "0"}, methods: [POST]}
          - {name: rest, timeout: 1m}
          """)
          .withoutWarmUp();

  /** A framework, and the client under it. */
  record Stack(Client framework, String via) {
    Order get(FaultServer server, String path) {
      return RIG.app(framework, true).get(server, path + "/shop").with("via", via);
    }

    Order post(FaultServer server, String path) {
      return get(server, path).sending("POST", ORDER);
    }

    @Override
    public String toString() {
      return framework + ", " + via;
    }
  }

  static Stream<Stack> stacks() {
    return Stream.concat(
        Stream.of("url", "okhttp", "apache4", "apache5", "jdk", "async")
            .map(via -> new Stack(FEIGN, via)),
        Stream.of("sdk1", "url", "apache4", "apache5").map(via -> new Stack(AWS, via)));
  }

  /** When our timeout ends the JDK client's connect, nothing proves how far that had got. */
  static Stream<Stack> stacksThatShowTheirConnect() {
    return stacks().filter(stack -> !stack.via().matches("jdk|async"));
  }

  static Stream<Stack> blocking() {
    return stacks().filter(stack -> !stack.via().equals("async"));
  }

  static Stream<Stack> feign() {
    return stacks().filter(stack -> stack.framework().equals(FEIGN));
  }

  static Stream<Stack> blockingFeign() {
    return blocking().filter(stack -> stack.framework().equals(FEIGN));
  }

  @BeforeAll
  static void warmUp() throws IOException {
    FaultServer server = RIG.server(DONE);
    stacks().forEach(stack -> isDone(stack.post(server, "/rest").call()));
  }

  private static void isDone(HttpOutcome outcome) {
    assertThat(outcome.failed()).as("%s", outcome).isFalse();
  }

  private static void isTimeout(HttpOutcome outcome) {
    assertThat(outcome.messages()).as("%s", outcome).contains("seawall: timeout");
  }

  @ParameterizedTest
  @MethodSource("stacks")
  void aPostThatTimedOutIsNotSentAgainButTheNextJustLikeItIs(Stack stack) throws Exception {
    FaultServer server = RIG.server(SILENCE, DONE);
    isTimeout(stack.post(server, "/plain").call());
    assertThat(server.requests()).extracting(Exchange::body).containsExactly(ORDER);

    isDone(stack.post(server, "/plain").call());
    assertThat(server.requests()).extracting(Exchange::body).containsExactly(ORDER, ORDER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"netty", "storage"})
  void theAzureSdkSendsOnlyAReadOrAListedMethodAgain(String via) throws Exception {
    Stack azure = new Stack(AZURE, via);
    isDone(azure.post(RIG.server(DONE), "/rest").call());
    FaultServer silent = RIG.server(SILENCE);
    Order post = azure.post(silent, "/plain");
    List<Pending> writes = List.of(post.start(), post.with("reactive", true).start());
    List<Pending> safe =
        List.of(
            azure.get(RIG.server(SILENCE, DONE), "/plain").start(),
            azure.post(RIG.server(SILENCE, DONE), "/listed").start());

    Pending.outcomes(writes).forEach(FrameworkResendsIT::isTimeout);
    assertThat(silent.requests()).hasSize(2);
    Pending.outcomes(safe).forEach(FrameworkResendsIT::isDone);
  }

  @ParameterizedTest
  @MethodSource("stacks")
  void aPostWhoseResponseStallsIsNotSentAgain(Stack stack) throws Exception {
    FaultServer server = RIG.server(status(200, "{", "Content-Length: 2").then(SILENCE), DONE);
    isTimeout(stack.post(server, "/plain").call());

    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("stacks")
  void aReadIsSentAgain(Stack stack) throws Exception {
    FaultServer server = RIG.server(SILENCE, DONE);
    isDone(stack.get(server, "/plain").call());

    assertThat(server.requests()).extracting(Exchange::method).containsExactly("GET", "GET");
  }

  @ParameterizedTest
  @MethodSource("stacks")
  void aPostIsSentAgainIfThePolicyListsItsMethod(Stack stack) throws Exception {
    FaultServer server = RIG.server(SILENCE, DONE);
    isDone(stack.post(server, "/listed").call());

    assertThat(server.requests()).extracting(Exchange::body).containsExactly(ORDER, ORDER);
  }

  @ParameterizedTest
  @MethodSource("stacks")
  void aPostIsSentAgainOnlyIfItHasThePolicysIdempotencyHeader(Stack stack) throws Exception {
    FaultServer server = RIG.server(SILENCE, SILENCE, DONE);
    isTimeout(stack.post(server, "/keyed").call());
    isDone(stack.post(server, "/keyed").header("Idempotency-Key", "7").call());

    assertThat(server.requests())
        .extracting(request -> request.header("Idempotency-Key"))
        .containsExactly(null, "7", "7");
  }

  @ParameterizedTest
  @MethodSource("stacks")
  void aResendThatWeDidNotCauseIsLeftAlone(Stack stack) throws Exception {
    FaultServer server = RIG.server(status(503, "{}", "Retry-After: 0"), DONE);
    isDone(stack.post(server, "/plain").call());

    assertThat(server.requests()).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("stacksThatShowTheirConnect")
  void aPostThatTimedOutInItsConnectIsSentAgain(Stack stack) throws Exception {
    FaultServer server = RIG.unreachableServer();
    Pending call = stack.post(server, "/plain").start();
    assertThat(call.within(3000)).isEmpty();
    server.heal();

    isDone(call.outcome());
    assertThat(server.requests()).extracting(Exchange::body).containsExactly(ORDER);
  }

  @Test
  void anotherRequestThatCarriesTheSameAwsCallIdIsNotRefused() throws Exception {
    Stack gateway = new Stack(FEIGN, "url");
    FaultServer server = RIG.server(SILENCE, DONE);
    isTimeout(gateway.post(server, "/plain").header("amz-sdk-invocation-id", "1").call());

    isDone(gateway.post(server, "/plain").header("amz-sdk-invocation-id", "1").call());
    isDone(gateway.post(server, "/plain/audit").header("amz-sdk-invocation-id", "1").call());
  }

  @ParameterizedTest
  @MethodSource("blockingFeign")
  void aPostIsNotSentAgainThoughAWrapperHidesOurException(Stack stack) throws Exception {
    FaultServer server = RIG.server(SILENCE, DONE);
    isTimeout(stack.post(server, "/plain").with("hidesCause", true).call());

    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("blocking")
  void aPostIsNotSentAgainThoughOurFallbackInvitesIt(Stack stack) throws Exception {
    FaultServer server = RIG.server(SILENCE, DONE);

    assertThat(stack.post(server, "/spare").call().failed()).isTrue();
    assertThat(server.requests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("feign")
  void aPostIsNotSentAgainWithAnotherIdempotencyKey(Stack stack) throws Exception {
    FaultServer server = RIG.server(SILENCE, DONE);
    Order order = stack.post(server, "/keyed").with("keyService", RIG.server(DONE).url("/keys"));
    isTimeout(order.call());
    assertThat(server.requests()).hasSize(1);

    isDone(order.call());
  }

  @Test
  void aNeighbourWhoseHttp2ConnectionWeClosedIsNotSentAgain() throws Exception {
    Stack stack = new Stack(FEIGN, "okhttp-h2");
    AtomicInteger orders = new AtomicInteger();
    Reply count = exchange -> orders.addAndGet(exchange.body().equals(ORDER) ? 1 : 0);
    FaultServer server = RIG.server(Wire.HTTP2, count.then(SILENCE), count.then(DONE));
    Pending neighbour = stack.post(server, "/rest").start();
    Eventually.holds("ordered", () -> orders.get() == 1);
    server.blockUploads();
    isTimeout(stack.post(server, "/plain").with("large", true).call());
    server.readUploads();

    assertThat(neighbour.outcome().failed()).isTrue();
    assertThat(orders).hasValue(1);
  }

  @Test
  void aReadIsSentAgainThoughAWriteThatItsErrorDecoderMadeTimedOut() throws Exception {
    FaultServer server = RIG.server(status(503, "{}", "Retry-After: 0"), DONE);
    Order read = new Stack(FEIGN, "url").get(server, "/plain");
    HttpOutcome outcome = read.with("reportTo", RIG.server(SILENCE).url("/plain/errors")).call();

    isDone(outcome);
    assertThat(outcome.seen().flag("reportFailed")).isTrue();
  }
}
