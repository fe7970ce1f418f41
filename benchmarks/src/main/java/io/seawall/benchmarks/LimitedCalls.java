package io.seawall.benchmarks;

import com.example.stub.Stubs;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Properties;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Rewritten calls on a stub driver, under the limits that {@link Scopes} gives the JVM. */
@State(Scope.Thread)
public class LimitedCalls {
  /** One thread outruns the highest rate that a file may set, so all go round these databases. */
  static final int DATABASES = 16;

  private final PreparedStatement[] statements = new PreparedStatement[DATABASES];
  private int turn;

  @Setup
  public void connect() throws SQLException, InterruptedException {
    Driver driver = Stubs.of(Stubs.StubDriver.class);
    for (int i = 0; i < DATABASES; i++) {
      statements[i] =
          driver
              .connect("jdbc:h2:mem:limited" + i, new Properties())
              .prepareStatement("update t set n = 1");
      if (!((Stubs.StubRows) statements[i].executeQuery()).wasTimed) {
        throw new IllegalStateException("The agent does not guard the stub");
      }
    }
    // The first leases arrive.
    Thread.sleep(2000);
  }

  /** A refusal throws, and so fails the run. */
  @Benchmark
  public int execute() throws SQLException {
    turn = (turn + 1) % DATABASES;
    return statements[turn].executeUpdate();
  }
}
