package com.example.stub;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Properties;
import net.bytebuddy.ByteBuddy;

/** A JDBC driver that does nothing. The methods that no benchmark calls are left abstract. */
public final class Stubs {
  private Stubs() {}

  public static <T> T of(Class<T> type) {
    try {
      return new ByteBuddy()
          .subclass(type)
          .make()
          .load(type.getClassLoader())
          .getLoaded()
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  public abstract static class StubDriver implements Driver {
    @Override
    public boolean acceptsURL(String url) {
      return true;
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
      return of(StubConnection.class);
    }
  }

  public abstract static class StubConnection implements Connection {
    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
      StubStatement statement = of(StubStatement.class);
      statement.connection = this;
      return statement;
    }

    @Override
    public boolean getAutoCommit() {
      return true;
    }
  }

  public abstract static class StubStatement implements PreparedStatement {
    private Connection connection;
    private int updates;

    @Override
    public int executeUpdate() throws SQLException {
      return updates++ & 1;
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
      StubRows rows = of(StubRows.class);
      rows.statement = this;
      rows.wasTimed =
          Arrays.toString(new Throwable().getStackTrace()).contains("DriverTimeout.time");
      return rows;
    }

    @Override
    public Connection getConnection() {
      return connection;
    }
  }

  public abstract static class StubRows implements ResultSet {
    /** Whether its query ran under a timeout. */
    public boolean wasTimed;

    private Statement statement;
    private long row;

    @Override
    public boolean next() throws SQLException {
      return ++row > 0;
    }

    @Override
    public Statement getStatement() {
      return statement;
    }

    @Override
    public boolean isClosed() {
      return false;
    }
  }
}
