package io.seawall.it.grpc;

import io.grpc.Status.Code;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** One test's server behind a proxy, whose new port gives it a channel and guards of its own. */
final class Scene implements AutoCloseable {
  final App app;
  final Backend backend = new Backend();
  final FaultProxy proxy = new FaultProxy(backend.port());

  Scene(App app) throws IOException {
    this.app = app;
  }

  /** With a connection that is ready, so that no short timeout is spent on connecting. */
  static Scene connected(Version version, String... options) throws IOException {
    Scene scene = new Scene(App.of(version));
    scene.call("patient.Orders/Put", "ok", options).is(Code.OK);
    scene.backend.arrivals.clear();
    return scene;
  }

  CompletableFuture<Answer> start(String method, String script, String... options) {
    return app.start(
        "port=%d method=%s say=%s %s"
            .formatted(proxy.port(), method, script, String.join(" ", options)));
  }

  Answer call(String method, String script, String... options) {
    return start(method, script, options).join();
  }

  /** Returns once the server has it. */
  CompletableFuture<Answer> arrive(String method, String script, String... options) {
    CompletableFuture<Answer> answer = start(method, script, options);
    Eventually.holds(script + " arrives", () -> backend.count(script) > 0);
    return answer;
  }

  /** Returns whether the channel terminated. */
  boolean shutDown(String how) {
    return app.start("port=" + proxy.port() + " shutdown=" + how).join().seen().equals("true");
  }

  @Override
  public void close() throws IOException {
    proxy.close();
    backend.close();
    shutDown("now");
    app.assertHealthy();
  }
}
