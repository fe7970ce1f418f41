package io.seawall.it.jdbc.app;

import com.alibaba.druid.pool.DruidDataSource;
import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.sql.ConnectionPoolDataSource;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/**
 * Where connections come from. Pools keep their defaults but for a size of one, so that the next
 * borrower meets any slot that was lost and any dead connection that was kept.
 */
public enum Pool {
  RAW,
  HIKARI,
  DBCP,
  TOMCAT,
  AGROAL,
  C3P0,
  DRUID;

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

  /** Given its class, a URL, a user and a password. MariaDB's pool starts once it has a URL. */
  static Object vendorsSource(List<String> arguments) throws ReflectiveOperationException {
    Class<?> type = Class.forName(arguments.get(0));
    Object source = type.getConstructor().newInstance();
    type.getMethod("setUser", String.class).invoke(source, arguments.get(2));
    type.getMethod("setPassword", String.class).invoke(source, arguments.get(3));
    String setUrl = type.getName().contains("sqlserver") ? "setURL" : "setUrl";
    type.getMethod(setUrl, String.class).invoke(source, arguments.get(1));
    return source;
  }

  /** See {@link Step#OPEN_POOLED}. */
  static Source openPooled(List<String> arguments) throws ReflectiveOperationException {
    Object vendor = vendorsSource(arguments);
    return new Source(
        () ->
            vendor instanceof XADataSource
                ? ((XADataSource) vendor).getXAConnection().getConnection()
                : ((ConnectionPoolDataSource) vendor).getPooledConnection().getConnection(),
        () -> {});
  }

  /** See {@link Step#OPEN_FULL}. The first borrow opens all the connections. */
  static Source openFull(List<String> arguments) throws SQLException {
    Pool pool = valueOf(arguments.get(0));
    if (pool == TOMCAT) {
      org.apache.tomcat.jdbc.pool.DataSource tomcat =
          tomcat(arguments.get(1), arguments.get(2), arguments.get(3), 10);
      tomcat.setValidationQuery(arguments.get(4));
      return new Source(() -> tomcat.getConnection(), () -> tomcat.close(true));
    }
    Source source = pool.open(arguments.get(1), arguments.get(2), arguments.get(3));
    BasicDataSource dbcp = (BasicDataSource) source.pool;
    dbcp.setMaxTotal(10);
    dbcp.setMaxIdle(10);
    dbcp.setInitialSize(10);
    dbcp.setValidationQuery(arguments.get(4));
    return source;
  }

  /** See {@link Step#OPEN_CHECKING_LATE}. */
  static Source openCheckingLate(List<String> arguments) throws SQLException {
    org.apache.tomcat.jdbc.pool.DataSource tomcat =
        tomcat(arguments.get(0), arguments.get(1), arguments.get(2), 1);
    tomcat.setTestOnBorrow(true);
    tomcat.setValidationInterval(0);
    tomcat.setValidator(
        (connection, occasion) -> {
          while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
          }
          try (Statement check = connection.createStatement()) {
            return check.execute("select pg_sleep(.02)");
          } catch (SQLException broken) {
            return false;
          }
        });
    return new Source(() -> tomcat.getConnection(), () -> tomcat.close(true));
  }

  private static org.apache.tomcat.jdbc.pool.DataSource tomcat(
      String url, String user, String password, int size) throws SQLException {
    org.apache.tomcat.jdbc.pool.DataSource tomcat = new org.apache.tomcat.jdbc.pool.DataSource();
    tomcat.setDriverClassName(DriverManager.getDriver(url).getClass().getName());
    tomcat.setUrl(url);
    tomcat.setUsername(user);
    tomcat.setPassword(password);
    tomcat.setInitialSize(size);
    tomcat.setMinIdle(size);
    tomcat.setMaxIdle(size);
    tomcat.setMaxActive(size);
    return tomcat;
  }

  /** See {@link Step#OPEN_CHECKING}. */
  static Source openChecking(List<String> arguments) {
    ComboPooledDataSource c3p0 = c3p0(arguments.get(0), arguments.get(1), arguments.get(2));
    c3p0.setPreferredTestQuery(arguments.get(3));
    return new Source(() -> c3p0.getConnection(), () -> c3p0.close());
  }

  private static ComboPooledDataSource c3p0(String url, String user, String password) {
    ComboPooledDataSource c3p0 = new ComboPooledDataSource();
    c3p0.setJdbcUrl(url);
    c3p0.setUser(user);
    c3p0.setPassword(password);
    c3p0.setInitialPoolSize(1);
    c3p0.setMinPoolSize(1);
    c3p0.setMaxPoolSize(1);
    return c3p0;
  }

  /** See {@link Step#OPEN_VENDOR}. */
  static Source openVendor(List<String> arguments) throws ReflectiveOperationException {
    DataSource vendor = (DataSource) vendorsSource(arguments);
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
        org.apache.tomcat.jdbc.pool.DataSource tomcat = tomcat(url, user, password, 1);
        return new Source(() -> tomcat.getConnection(), () -> tomcat.close(true));
      case AGROAL:
        AgroalDataSource agroal =
            AgroalDataSource.from(
                new AgroalDataSourceConfigurationSupplier()
                    .connectionPoolConfiguration(
                        pool ->
                            pool.maxSize(1)
                                .connectionFactoryConfiguration(
                                    factory ->
                                        factory
                                            .jdbcUrl(url)
                                            .principal(new NamePrincipal(user))
                                            .credential(new SimplePassword(password)))));
        return new Source(() -> agroal.getConnection(), agroal);
      case C3P0:
        ComboPooledDataSource c3p0 = c3p0(url, user, password);
        return new Source(() -> c3p0.getConnection(), () -> c3p0.close());
      case DRUID:
        DruidDataSource druid = new DruidDataSource();
        druid.setUrl(url);
        druid.setUsername(user);
        druid.setPassword(password);
        druid.setMaxActive(1);
        return new Source(() -> druid.getConnection(), druid);
      default:
        return new Source(() -> DriverManager.getConnection(url, user, password), () -> {});
    }
  }
}
