package io.seawall.client.jdbc;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Where JDBC is hooked, by name alone, since a runtime image may lack java.sql. {@code
 * DriverManager} looks at its caller, so its calls are met in {@code Driver.connect} instead.
 */
public final class JdbcHooks {
  private static final String[] DRIVER = {"java/sql/Driver"};
  private static final String[] CONNECTION = {"java/sql/Connection"};
  private static final String[] ROWS = {"java/sql/ResultSet"};
  private static final String[] PREPARED = {
    "java/sql/PreparedStatement", "java/sql/CallableStatement"
  };
  private static final String[] STATEMENT = {"java/sql/Statement", PREPARED[0], PREPARED[1]};

  private static final String TEXT = "Ljava/lang/String;";
  private static final String SAVEPOINT = "Ljava/sql/Savepoint;";
  private static final String BYTES = "Ljava/io/InputStream;";
  private static final String CHARS = "Ljava/io/Reader;";
  private static final String OBJECT = "Ljava/lang/Object;";

  private static final String WILDFLY = "org/jboss/jca/adapters/jdbc/";
  private static final String[] DBCP = {
    "org/apache/commons/dbcp/",
    "org/apache/commons/dbcp2/",
    "org/apache/tomcat/dbcp/dbcp/",
    "org/apache/tomcat/dbcp/dbcp2/"
  };

  private final List<Hook> hooks = new ArrayList<>();

  private JdbcHooks() {}

  public static List<Client> clients() {
    return Arrays.asList(jdbc(), xa(), wildFly());
  }

  private static Client jdbc() {
    JdbcHooks table = new JdbcHooks();
    table.connects();
    table.connections();
    table.statements();
    table.streamParameters();
    table.poolReturns();
    return new Client("io.seawall.client.jdbc.JdbcAdapter", "java.sql.Connection", table.hooks)
        // The drivers, and then the pools and proxies.
        .inPackages(
            ("org.postgresql org.mariadb com.mysql org.h2 org.hsqldb org.sqlite oracle"
                    + " com.microsoft.sqlserver net.sourceforge.jtds com.ibm.db2"
                    + " com.zaxxer com.mchange io.agroal com.alibaba.druid com.p6spy")
                .split(" ", -1))
        .calledThrough(
            new Api(
                "JDBC",
                "execute.*|commit|rollback|connect",
                "java/sql/",
                "Statement",
                "PreparedStatement",
                "CallableStatement",
                "Connection",
                "Driver"),
            new Api("JDBC", "getConnection", "", "java/sql/DriverManager", "javax/sql/DataSource"));
  }

  /** A client apart, since a server on Java 8 may have its own copy of these types. */
  private static Client xa() {
    String xid = "Ljavax/transaction/xa/Xid;";
    return new Client(
        "io.seawall.client.jdbc.xa.XaAdapter",
        "javax.transaction.xa.XAResource",
        Arrays.asList(
            onBranch("start", "(" + xid + "I)V", Operation.XA_START),
            onBranch("end", "(" + xid + "I)V", Operation.XA_END),
            onBranch("prepare", "(" + xid + ")I", Operation.XA_PREPARE),
            onBranch("commit", "(" + xid + "Z)V", Operation.XA_COMMIT),
            onBranch("rollback", "(" + xid + ")V", Operation.XA_ROLLBACK),
            onBranch("forget", "(" + xid + ")V", Operation.XA_RECOVERY),
            onBranch("recover", "(I)[" + xid, Operation.XA_RECOVERY)));
  }

  private static Hook onBranch(String name, String descriptor, Operation operation) {
    return Hook.around("javax/transaction/xa/XAResource", name, descriptor, operation)
        .withPrologueWhereItThrows("javax/transaction/xa/XAException");
  }

  private static Client wildFly() {
    String factory = WILDFLY + "BaseWrapperManagedConnectionFactory";
    return new Client(
        "io.seawall.client.jdbc.wildfly.ExceptionSorterAdapter",
        factory.replace('/', '.'),
        Collections.singletonList(
            Hook.around(
                    factory, "isExceptionFatal", "(Ljava/sql/SQLException;)Z", Operation.IS_FATAL)
                .withPrologueIn(factory)));
  }

  /** The pool's entry for the connection is the one argument, or else the receiver. */
  private void poolReturns() {
    String hikari = "com/zaxxer/hikari/pool/";
    String tomcat = "org/apache/tomcat/jdbc/pool/";
    String druid = "com/alibaba/druid/pool/";
    String c3p0 = "com/mchange/v2/c3p0/impl/";
    takesBack(hikari + "HikariPool", "recycle", "L" + hikari + "PoolEntry;");
    takesBack(tomcat + "ConnectionPool", "returnConnection", "L" + tomcat + "PooledConnection;");
    takesBack(druid + "DruidDataSource", "recycle", "L" + druid + "DruidPooledConnection;");
    takesBack(
        c3p0 + "NewPooledConnection",
        "markClosedProxyConnection",
        "L" + c3p0 + "NewProxyConnection;Z");
    takesBack("io/agroal/pool/ConnectionHandler", "resetConnection", "");
    takesBack(WILDFLY + "BaseWrapperManagedConnection", "cleanup", "");
    for (String dbcp : DBCP) {
      takesBack(dbcp + "PoolableConnection", "close", "");
    }
  }

  private void takesBack(String owner, String name, String parameters) {
    hooks.add(Hook.notice(owner, name, "(" + parameters + ")V", Operation.RETURN_TO_POOL));
  }

  private void connects() {
    String connection = "Ljava/sql/Connection;";
    add(Operation.LOGIN, DRIVER, connection, "connect", TEXT + "Ljava/util/Properties;");
    hooks.add(
        Hook.notice("org/mariadb/jdbc/pool/Pool", "addConnection", "()V", Operation.POOL_LOGS_IN));
    borrow("DataSource", "getConnection", connection);
    borrow("XADataSource", "getXAConnection", "Ljavax/sql/XAConnection;");
    borrow("ConnectionPoolDataSource", "getPooledConnection", "Ljavax/sql/PooledConnection;");
  }

  private void borrow(String source, String name, String result) {
    add(Operation.BORROW, new String[] {"javax/sql/" + source}, result, name, "", TEXT + TEXT);
  }

  private void connections() {
    String[] plain = {TEXT, TEXT + "II", TEXT + "III"};
    String[] withKeys = {TEXT + "I", TEXT + "[I", TEXT + "[" + TEXT};
    add(
        Operation.CREATE_STATEMENT,
        CONNECTION,
        "Ljava/sql/Statement;",
        "createStatement",
        "",
        "II",
        "III");
    add(Operation.PREPARE, CONNECTION, "Ljava/sql/PreparedStatement;", "prepareStatement", plain);
    add(
        Operation.PREPARE,
        CONNECTION,
        "Ljava/sql/PreparedStatement;",
        "prepareStatement",
        withKeys);
    add(Operation.PREPARE, CONNECTION, "Ljava/sql/CallableStatement;", "prepareCall", plain);
    add(Operation.COMMIT, CONNECTION, "V", "commit", "");
    add(Operation.ROLLBACK, CONNECTION, "V", "rollback", "");
    add(Operation.ROLLBACK_TO_SAVEPOINT, CONNECTION, "V", "rollback", SAVEPOINT);
    add(Operation.SET_SAVEPOINT, CONNECTION, SAVEPOINT, "setSavepoint", "", TEXT);
    add(Operation.CONFIGURE, CONNECTION, "V", "releaseSavepoint", SAVEPOINT);
    add(Operation.SET_AUTO_COMMIT, CONNECTION, "V", "setAutoCommit", "Z");
    add(Operation.SET_READ_ONLY, CONNECTION, "V", "setReadOnly", "Z");
    add(Operation.SET_ISOLATION, CONNECTION, "V", "setTransactionIsolation", "I");
    add(Operation.CONFIGURE, CONNECTION, "V", "setCatalog", TEXT);
    add(Operation.CONFIGURE, CONNECTION, "V", "setSchema", TEXT);
    // Some drivers ask the server for these, and pools call them on every return.
    add(Operation.CONFIGURE, CONNECTION, "Z", "isReadOnly", "");
    add(Operation.CONFIGURE, CONNECTION, "I", "getTransactionIsolation", "");
    add(Operation.CONFIGURE, CONNECTION, TEXT, "getCatalog", "");
    add(Operation.CONFIGURE, CONNECTION, TEXT, "getSchema", "");
    add(Operation.IS_VALID, CONNECTION, "Z", "isValid", "I");
    add(Operation.CLOSE, CONNECTION, "V", "close", "");
    add(Operation.GET_METADATA, CONNECTION, "Ljava/sql/DatabaseMetaData;", "getMetaData", "");
  }

  private void statements() {
    String[] withKeys = {TEXT, TEXT + "I", TEXT + "[I", TEXT + "[" + TEXT};
    execute(Operation.EXECUTE, "execute", "Z", withKeys);
    execute(Operation.EXECUTE_UPDATE, "executeUpdate", "I", withKeys);
    execute(Operation.EXECUTE_UPDATE, "executeLargeUpdate", "J", withKeys);
    execute(Operation.EXECUTE, "executeQuery", "Ljava/sql/ResultSet;", TEXT);
    add(Operation.EXECUTE_BATCH, STATEMENT, "[I", "executeBatch", "");
    add(Operation.EXECUTE_BATCH, STATEMENT, "[J", "executeLargeBatch", "");
    add(Operation.ADD_BATCH, STATEMENT, "V", "addBatch", TEXT);
    add(Operation.CLEAR_BATCH, STATEMENT, "V", "clearBatch", "");
    add(Operation.DESCRIBE, PREPARED, "Ljava/sql/ParameterMetaData;", "getParameterMetaData", "");
    add(Operation.DESCRIBE, PREPARED, "Ljava/sql/ResultSetMetaData;", "getMetaData", "");
    add(Operation.MORE_RESULTS, STATEMENT, "Z", "getMoreResults", "", "I");
    add(Operation.CLOSE_STATEMENT, STATEMENT, "V", "close", "");
    add(Operation.CANCEL, STATEMENT, "V", "cancel", "");
    add(Operation.QUERY_TIMEOUT, STATEMENT, "V", "setQueryTimeout", "I");
    add(Operation.QUERY_TIMEOUT, STATEMENT, "I", "getQueryTimeout", "");
    add(Operation.NEXT, ROWS, "Z", "next", "");
    for (String move : Arrays.asList("previous", "first", "last", "isLast", "isAfterLast")) {
      add(Operation.SCROLL, ROWS, "Z", move, "");
    }
    add(Operation.SCROLL, ROWS, "Z", "absolute", "I");
    add(Operation.SCROLL, ROWS, "Z", "relative", "I");
    add(Operation.SCROLL, ROWS, "V", "afterLast", "");
    add(Operation.CLOSE_ROWS, ROWS, "V", "close", "");
  }

  private void execute(Operation operation, String name, String result, String... parameters) {
    add(operation, STATEMENT, result, name, parameters);
    add(operation, PREPARED, result, name, "");
  }

  private void streamParameters() {
    bind("setAsciiStream", BYTES, BYTES + "I", BYTES + "J");
    bind("setBinaryStream", BYTES, BYTES + "I", BYTES + "J");
    bind("setUnicodeStream", BYTES + "I");
    bind("setCharacterStream", CHARS, CHARS + "I", CHARS + "J");
    bind("setNCharacterStream", CHARS, CHARS + "J");
    bind("setBlob", BYTES, BYTES + "J", "Ljava/sql/Blob;");
    bind("setClob", CHARS, CHARS + "J", "Ljava/sql/Clob;");
    bind("setNClob", CHARS, CHARS + "J", "Ljava/sql/NClob;");
    bind("setSQLXML", "Ljava/sql/SQLXML;");
    String typed = OBJECT + "Ljava/sql/SQLType;";
    bind("setObject", OBJECT, OBJECT + "I", OBJECT + "II", typed, typed + "I");
  }

  private void bind(String name, String... values) {
    for (String value : values) {
      add(Operation.BIND, PREPARED, "V", name, "I" + value);
    }
  }

  /** The first of the types declares the method, and the others inherit it. */
  private void add(
      Operation operation, String[] types, String result, String name, String... overloads) {
    for (String parameters : overloads) {
      hooks.add(
          Hook.around(types[0], name, "(" + parameters + ")" + result, operation)
              .atSitesOf(types)
              .withPrologueWhereItThrows("java/sql/SQLException"));
    }
  }
}
