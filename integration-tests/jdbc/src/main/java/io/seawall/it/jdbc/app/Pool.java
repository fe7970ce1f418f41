package io.seawall.it.jdbc.app;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/**
 * Where connections come from. Pools keep their defaults but for a size of one, so that the next
 * borrower meets any slot that was lost and any dead connection that was kept.
 */
public enum Pool {
  RAW,
  HIKARI,
  DBCP,
  TOMCAT;

  interface Connector {
    Connection connect() throws SQLException;
  }

  static final class Source {
    final Connector connector;
    final AutoCloseable pool;

    Source(Connector connector, AutoCloseable pool) {
      this.connector = connector;
      this.pool = pool;
    }
  }

  /** See {@link Step#OPEN_VENDOR}. */
  static Source openVendor(List<String> arguments) throws ReflectiveOperationException {
    Class<? extends DataSource> type = Class.forName(arguments.get(0)).asSubclass(DataSource.class);
    DataSource vendor = type.getConstructor().newInstance();
    type.getMethod("setUrl", String.class).invoke(vendor, arguments.get(1));
    type.getMethod("setUser", String.class).invoke(vendor, arguments.get(2));
    type.getMethod("setPassword", String.class).invoke(vendor, arguments.get(3));
    if (!Boolean.parseBoolean(arguments.get(4))) {
      return new Source(vendor::getConnection, () -> {});
    }
    HikariDataSource hikari = new HikariDataSource();
    hikari.setDataSource(vendor);
    hikari.setMaximumPoolSize(1);
    return new Source(hikari::getConnection, hikari);
  }

  /** Makes no connection yet. */
  Source open(String url, String user, String password) throws SQLException {
    switch (this) {
      case HIKARI:
        HikariDataSource hikari = new HikariDataSource();
        hikari.setJdbcUrl(url);
        hikari.setUsername(user);
        hikari.setPassword(password);
        hikari.setMaximumPoolSize(1);
        return new Source(() -> hikari.getConnection(), hikari);
      case DBCP:
        BasicDataSource dbcp = new BasicDataSource();
        dbcp.setUrl(url);
        dbcp.setUsername(user);
        dbcp.setPassword(password);
        dbcp.setMaxTotal(1);
        return new Source(() -> dbcp.getConnection(), dbcp);
      case TOMCAT:
        org.apache.tomcat.jdbc.pool.DataSource tomcat =
            new org.apache.tomcat.jdbc.pool.DataSource();
        tomcat.setDriverClassName(DriverManager.getDriver(url).getClass().getName());
        tomcat.setUrl(url);
        tomcat.setUsername(user);
        tomcat.setPassword(password);
        tomcat.setInitialSize(1);
        tomcat.setMinIdle(1);
        tomcat.setMaxIdle(1);
        tomcat.setMaxActive(1);
        return new Source(() -> tomcat.getConnection(), () -> tomcat.close(true));
      default:
        return new Source(() -> DriverManager.getConnection(url, user, password), () -> {});
    }
  }
}
