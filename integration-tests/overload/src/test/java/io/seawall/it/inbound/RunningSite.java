package io.seawall.it.inbound;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;

/** The test site in a forked server under the agent. */
final class RunningSite implements AutoCloseable {
  final int port;
  final int secondPort;
  private final RunningJvm jvm;

  /** The policy file can name the second port as <code>${SECOND_PORT}</code>. */
  RunningSite(Server server, String policy, String... options) throws Exception {
    this(server.jvm().policy(policy), options);
  }

  RunningSite(Jvm server, String... options) throws Exception {
    secondPort = Ports.free();
    jvm =
        server
            .env("SECOND_PORT", String.valueOf(secondPort))
            .options("-Dsecond.port=" + secondPort)
            .options(options)
            .start();
    port = Integer.parseInt(jvm.readLine());
  }

  Call call(String path, String action) {
    return new Call(this, path, action);
  }

  String log() throws IOException {
    return jvm.stderr();
  }

  @Override
  public void close() throws IOException {
    jvm.close();
    assertThat(log()).doesNotContain("unprotected", "not protected", "cannot rewrite");
  }
}
