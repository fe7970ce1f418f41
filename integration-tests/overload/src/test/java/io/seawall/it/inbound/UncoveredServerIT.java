package io.seawall.it.inbound;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.inbound.app.BareSite;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.net.InetAddress;
import java.net.Socket;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class UncoveredServerIT {
  private static final String POLICY = "inbound: [{name: all, rate-limit: 1/s}]";
  private static final String WARNING = "the inbound section has no effect";

  @Test
  void anInboundSectionGetsAWarningOnlyWhereNoServerIsCovered() throws Exception {
    try (RunningSite covered = new RunningSite(Server.HTTP_SERVER, POLICY);
        RunningJvm bare = Jvm.of(BareSite.class).policy(POLICY).start()) {
      bare.awaitOnStderr(Pattern.compile("WARN seawall: " + WARNING));
      assertThat(covered.log()).doesNotContain(WARNING);

      new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(bare.readLine())).close();
      bare.awaitOnStderr(Pattern.compile("INFO seawall: a server has started after all"));
    }
  }
}
