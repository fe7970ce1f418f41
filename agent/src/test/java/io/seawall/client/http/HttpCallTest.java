package io.seawall.client.http;

import static io.seawall.guard.FakeWorld.MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.guard.FakeWorld;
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
    ScriptedCall call = new ScriptedCall(world, RETRY, method, script).finish();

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
    assertThat(new ScriptedCall(world, FALLBACK, method, script).finish().answer).isEqualTo(answer);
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
        new ScriptedCall(
            world, FALLBACK + ", fault: {probability: 100%, " + fault + "}", "GET", "200") {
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
}
