package io.seawall.it.jdbc;

import static io.seawall.it.jdbc.app.Step.EXECUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.Application.Session;
import io.seawall.it.jdbc.app.Pool;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each cancel reaches its own statement, and no other. */
@Isolated // Its load could hold up the cancels of other tests past their grace.
final class CancelIT {
  @ParameterizedTest
  @EnumSource(names = {"PGJDBC", "MARIADB", "MYSQL"})
  void aHundredCancelsThatAreDueAtOnceAllArriveAfterTheirCallersHaveGone(Driver driver)
      throws Exception {
    try (JdbcRig rig = JdbcRig.under("timed", driver)) {
      List<Session> sessions = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        sessions.add(rig.connected(Pool.RAW));
      }
      Connection holder = rig.lockRow();
      rig.proxy.delayNewConnections(Duration.ofSeconds(1));

      for (Session session : sessions) {
        session.start(EXECUTE, rig.increment());
      }
      for (Session session : sessions) {
        Expect.unknownOutcome(Expect.end(session));
      }

      rig.awaitRunning(0);
      holder.rollback();
      assertThat(rig.count()).isZero();
    }
  }
}
