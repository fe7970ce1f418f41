package io.seawall.client.http;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Permit;
import io.seawall.instrument.hook.Invocations;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Each word is what one attempt meets. {@code 503+2} is a 503 with a Retry-After of 2 s. */
public class ScriptedCall extends HttpCall<String> {
  final List<String> script;
  String answer;
  long answeredAfter;
  public HttpAttempt<String> latest;
  private final FakeWorld world;
  private final String method;

  public ScriptedCall(FakeWorld world, String sections, String method, String script) {
    super(world.guard(sections), Invocations.ofNothing());
    this.world = world;
    this.method = method;
    this.script = new ArrayList<>(List.of(script.split(" ", -1)));
  }

  public ScriptedCall finish() {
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
    latest = new ScriptedAttempt(this, permit, script.remove(0));
    return latest;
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
