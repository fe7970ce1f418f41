package io.seawall.benchmarks;

import com.example.stub.Stubs;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Rewritten JDBC calls on a stub driver, in JVMs with the -javaagent flag. */
@State(Scope.Thread)
public class Hooks {
  static final String AGENT = "-javaagent:../agent/target/seawall-agent.jar=src/main/policies/";

  private PreparedStatement matched;
  private PreparedStatement unmatched;
  private ResultSet rows;

  @Setup
  public void connect() throws SQLException {
    Driver driver = Stubs.of(Stubs.StubDriver.class);
    // As an embedded database, since the stub has no socket and no network timeout.
    matched =
        driver
            .connect("jdbc:h2:mem:matched", new Properties())
            .prepareStatement("update t set n = 1");
    unmatched =
        driver
            .connect("jdbc:h2:mem:other", new Properties())
            .prepareStatement("update t set n = 1");
    rows = matched.executeQuery();
    if (!((Stubs.StubRows) rows).wasTimed) {
      throw new IllegalStateException("The agent does not guard the stub");
    }
  }

  @Benchmark
  @Fork(jvmArgsAppend = AGENT + "plain.yaml")
  public int execute() throws SQLException {
    return matched.executeUpdate();
  }

  @Benchmark
  @Fork(jvmArgsAppend = AGENT + "measured.yaml")
  public int executeMeasured() throws SQLException {
    return matched.executeUpdate();
  }

  @Benchmark
  @Fork(jvmArgsAppend = AGENT + "plain.yaml")
  public int unmatched() throws SQLException {
    return unmatched.executeUpdate();
  }

  @Benchmark
  @Fork(jvmArgsAppend = AGENT + "measured.yaml")
  public int unmatchedMeasured() throws SQLException {
    return unmatched.executeUpdate();
  }

  /** Named {@code next}, it would pass for a driver's method and get a prologue of its own. */
  @Benchmark
  @Fork(jvmArgsAppend = AGENT + "plain.yaml")
  public boolean nextRow() throws SQLException {
    return rows.next();
  }
}
