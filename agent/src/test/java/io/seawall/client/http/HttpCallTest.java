package io.seawall.client.http;

import static io.seawall.guard.FakeWorld.MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Permit;
import io.seawall.instrument.hook.Invocations;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules that all HTTP clients share, through a client that follows a script. */
class HttpCallTest {
  private static final String RETRY = "timeout: 1s, retry: {jitter: none}";
  private static final String FALLBACK = "timeout: 1s, fallback: {status: 200}";

  private final FakeWorld world = new FakeWorld(1);

  @ParameterizedTest
  @CsvSource({
    "GET,  503 503 200,       200,     300",
    "GET,  503 503 503,       503,     300",
    "GET,  404,               404,     0",
    "GET,  503+2 200,         200,     2000",
    "GET,  503+60,            503,     0",
    "GET,  reset 200,         200,     100",
    "GET,  silence 200,       200,     1100",
    "GET,  local,             local,   0",
    "POST, 503,               503,     0",
    "POST, reset,             reset,   0",
    "POST, silence,           timeout, 1000",
    "POST, unconnected 200,   200,     100",
    "POST, unconnected reset, reset,   100"
  })
  void aRequestIsSentAgainOnlyWhereThatIsSafeAndMayHelp(
      String method, String script, String answer, long millis) {
    ScriptedCall call = new ScriptedCall(RETRY, method, script).finish();

    assertThat(call.script).isEmpty();
    assertThat(call.answer).contains(answer);
    assertThat(call.answeredAfter).isEqualTo(millis * MS);
  }

  @ParameterizedTest
  @CsvSource({
    "GET,  500,     fallback for status 500",
    "GET,  reset,   fallback for io error",
    "GET,  silence, fallback for timeout",
    "GET,  404,     404",
    "GET,  local,   local",
    "POST, 500,     500"
  })
  void theFallbackStandsInOnlyForTheDestinationsFailures(
      String method, String script, String answer) {
    assertThat(new ScriptedCall(FALLBACK, method, script).finish().answer).isEqualTo(answer);
  }

  @ParameterizedTest
  @CsvSource({
    "error: io,  false, fallback for io error",
    "error: 503, false, fallback for status 503",
    "delay: 1h,  false, fallback for timeout",
    "error: io,  true,  cancelled",
    "error: 503, true,  cancelled"
  })
  void anInjectedFaultGetsTheFallbackUnlessTheCallIsCancelled(
      String fault, boolean cancels, String answer) {
    ScriptedCall call =
        new ScriptedCall(FALLBACK + ", fault: {probability: 100%, " + fault + "}", "GET", "200") {
          @Override
          protected void leavesClient() {
            if (cancels) {
              withdraw();
            }
          }
        };

    assertThat(call.finish().answer).isEqualTo(answer);
    assertThat(call.script).containsExactly("200");
  }

  /** Each word is what one attempt meets. {@code 503+2} is a 503 with a Retry-After of 2 s. */
  private class ScriptedCall extends HttpCall<String> {
    final List<String> script;
    String answer;
    long answeredAfter;
    private final String method;

    ScriptedCall(String sections, String method, String script) {
      super(world.guard(sections), Invocations.ofNothing());
      this.method = method;
      this.script = new ArrayList<>(List.of(script.split(" ", -1)));
    }

    ScriptedCall finish() {
      long start = world.now();
      enqueue(
          (response, failure) -> {
            answer = failure == null ? response : failure.getMessage();
            answeredAfter = world.now() - start;
          });
      world.run(5000);
      return this;
    }

    @Override
    protected HttpAttempt<String> newAttempt(Permit permit, boolean first) {
      return new ScriptedAttempt(this, permit, script.remove(0));
    }

    @Override
    protected String method() {
      return method;
    }

    @Override
    protected String path() {
      return "/";
    }

    @Override
    protected String header(String name) {
      return null;
    }

    @Override
    protected boolean canSendAgain() {
      return true;
    }

    @Override
    protected CompletableFuture<String> respond(Canned response) {
      return CompletableFuture.completedFuture(
          "fallback for " + response.headers.get("Seawall-Fallback"));
    }

    @Override
    protected Throwable cancellation() {
      return new IOException("cancelled");
    }
  }

  private static final class ScriptedAttempt extends HttpAttempt<String> {
    private final String meets;

    ScriptedAttempt(HttpCall<String> call, Permit permit, String meets) {
      super(call, permit);
      this.meets = meets;
    }

    @Override
    protected void send() {
      switch (meets) {
        case "local" -> breakAt(Stage.LOCAL, new IOException(meets));
        case "unconnected" -> breakAt(Stage.CONNECTING, new ConnectException(meets));
        case "reset" -> breakAt(Stage.EXCHANGING, new IOException(meets));
        case "silence" -> trail.enter(Stage.EXCHANGING);
        default -> answer(List.of(meets.split("\\+", -1)));
      }
    }

    private void breakAt(Stage stage, IOException failure) {
      trail.enter(stage);
      trail.broke(failure);
      failed(failure);
    }

    private void answer(List<String> statusAndPause) {
      int status = Integer.parseInt(statusAndPause.get(0));
      List<String> retryAfter = statusAndPause.subList(1, statusAndPause.size());
      trail.answered(status, retryAfter);
      answered(status, null, true, retryAfter);
      returned(statusAndPause.get(0));
    }

    @Override
    protected boolean isCertainlyUnsent(Throwable failure) {
      return trail.provesUnsent(failure);
    }

    @Override
    protected CompletableFuture<String> handOver(String wanted) {
      bodyEnded(null);
      return CompletableFuture.completedFuture(wanted);
    }

    @Override
    protected void abort(boolean timedOut) {}

    @Override
    protected void discard(String unwanted) {}
  }
}
