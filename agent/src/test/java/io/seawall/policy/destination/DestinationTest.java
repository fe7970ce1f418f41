package io.seawall.policy.destination;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DestinationTest {
  private static final String SECRET = "zq7x";

  private static final List<String> WITH_PASSWORD =
      List.of(
          "jdbc:mysql://app:%s@db:3306/orders",
          "jdbc:mysql://app:%s@a,app:%<s@b/orders",
          "jdbc:mysql://(host=db,password=%s)/orders",
          "jdbc:postgresql://db/orders?password=%s",
          "jdbc:postgresql:app:%s@db/orders",
          "jdbc:sqlserver://db;password={%s};database=orders",
          "jdbc:sqlserver://app:%s@db;database=orders",
          "jdbc:oracle:thin:app/%s@db:1521:orders",
          "jdbc:oracle:thin:app/\"%s\"@//db/orders",
          "jdbc:h2:mem:orders;PASSWORD=%s",
          "jdbc:db2://db:50000/orders:password=%s;",
          "jdbc:teradata://db/PASSWORD=%s",
          "jdbc:other:app/%s@db",
          "postgres://app:%s@db/orders");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      jdbc:postgresql://a:5432,b:5433/d | a:5432,b:5433/d
      jdbc:postgresql://[::1]:5432/d | [::1]:5432/d
      jdbc:postgresql://[::1],DB.Example/d?user=me@corp&x=/y | [::1]:5432,db.example:5432/d
      JDBC:PostgreSQL://a/ | a:5432
      jdbc:postgresql:d | jdbc:postgresql/d
      jdbc:postgresql:///d?socketFactory=x | jdbc:postgresql/d
      jdbc:mariadb:loadbalance://a:1234/d | a:1234/d
      jdbc:mariadb://address=(type=primary)(host=a)(port=1),address=(host=b)/d | a:1,b:3306/d
      jdbc:mysql://app_db_1:3306/d | app_db_1:3306/d
      jdbc:mysql://(host=a,port=1),(port=2,host=b)/d | a:1,b:2/d
      jdbc:mysql://u:p@a:1,u:p@b/d | a:1,b:3306/d
      jdbc:mysql:aws://a?useSSL=false | a:3306
      jdbc:sqlserver://a\\inst;database=d | a/d
      jdbc:sqlserver://a\\inst:1500;DatabaseName=d | a:1500/d
      jdbc:sqlserver://;serverName=::1;portNumber=7;database={d;e} | [::1]:7/d;e
      jdbc:sqlserver://a;user=me@corp;password={x}};database=y};database=d | a:1433/d
      jdbc:sqlserver://a;database=d;password={x;database=y} | a:1433/d
      jdbc:jtds:sqlserver://a:1434/d;instance=x | a:1434/d
      jdbc:oracle:thin:@a:1522:SID | a:1522/SID
      jdbc:oracle:thin:@[::1]:1522:SID | [::1]:1522/SID
      jdbc:oracle:thin:u/p@//a/svc.corp:pooled/inst | a:1521/svc.corp
      jdbc:oracle:thin:@tcps://a,b:1522/svc?wallet_location=/x | a:1522,b:1522/svc
      jdbc:oracle:thin:@(description = (Address = (PROTOCOL=tcp)(Host = a)(PORT = 1)) (ADDRESS=(PORT=2)(HOST=b))(CONNECT_DATA=(Service_Name = Svc))) | a:1,b:2/Svc
      jdbc:oracle:thin:@orders?TNS_ADMIN=/x | jdbc:oracle/orders
      jdbc:oracle:thin:@ldap://dir:389/orders,cn=OracleContext | jdbc:oracle/orders
      jdbc:h2:mem:test;DB_CLOSE_DELAY=-1 | jdbc:h2/test
      jdbc:h2:file:./data/d | jdbc:h2/./data/d
      jdbc:h2:tcp://a/mem:test | a:9092/test
      jdbc:db2://a/d:user=u; | a:50000/d
      jdbc:otel:p6spy:mysql://a/d | a:3306/d
      jdbc:aws-wrapper:postgresql://a/d | a:5432/d
      jdbc:aws-dsql:postgresql://a/d | a:5432/d
      jdbc-secretsmanager:oracle:thin:@a:1/d | a:1/d
      jdbc:tc:mysql:8.0:///d | jdbc:mysql/d
      jdbc:tc:postgresql:9.6.8://ignored/d | jdbc:postgresql/d
      jdbc:other://a/d | a/d
      jdbc:other://a:1;DatabaseName=d;password="x;database=y" | a:1/d
      jdbc:other://;serverName=a;portNumber=7 | a:7
      jdbc:postgresql://a/e?host=b&dbname=d | b:5432/d
      jdbc:postgresql:d?PGHOST=a&PGPORT=1 | a:1/d
      jdbc:sqlserver://a;failoverPartner=b\\inst;database=d | a:1433,b/d
      jdbc:vertica://a:5433/d?BackupServerNode=b:5434,c | a:5433,b:5434,c/d
      jdbc:sap://a:30015;b:30015/?databaseName=d | a:30015,b:30015/d
      jdbc:sap://a:30015;b:30115;?user=me@corp&databaseName=d | a:30015,b:30115/d
      jdbc:sap://a/?instanceNumber=00&databaseName=d | a/d
      jdbc:snowflake://a/?warehouse=w&db=d | a:443/d
      jdbc:snowflake://https://a:8443?database=d&schema=s | a:8443/d
      jdbc:teradata://a/DATABASE=d,DBS_PORT=1026 | a:1026/d
      jdbc:teradata://a/PASSWORD='x'',DATABASE=y',database='d' | a:1025/d
      jdbc:teradata://a | a:1025
      jdbc:trino://a:8080/d/default?SSL=true | a:8080/d
      jdbc:trino://a:8080?catalog=d | a:8080/d
      jdbc:exa:a,b:1;schema=s | a:8563,b:1
      jdbc:derby:;databaseName=d;create=true | jdbc:derby/d
      jdbc:mysql://u:p@[a:1,b]/d | a:1,b:3306/d
      jdbc:aws-wrapper:mysql://a/d?failoverReaderHostSelectorStrategy=random | a:3306/d
      jdbc:presto://a:8080/d | a:8080/d
      jdbc:sybase:Tds:a:4100/d | a:4100/d
      jdbc:sybase:Tds:a:1,b:2?ServiceName=d | a:1,b:2/d
      jdbc:sybase:Tds:a:1/d?SECONDARY_SERVER_HOSTPORT=b:2 | a:1,b:2/d
      jdbc:jtds:sybase://a:7100;databaseName=d | a:7100/d
      jdbc:informix-sqli://a:1533:INFORMIXSERVER=main | a:1533
      jdbc:informix-sqli://[::1]:1533/d:informixserver=main;user=u;password=x:y | [::1]:1533/d
      jdbc:informix-sqli://a:sqlexec/d:INFORMIXSERVER=main | a/d
      jdbc:informix-direct://d;user=u | jdbc:informix-direct/d
      jdbc:ids://a:9089/d:user=u; | a:9089/d
      jdbc:firebirdsql:a.test/3051:d | a.test:3051/d
      jdbc:firebirdsql:native:a:/var/d.fdb?encoding=UTF8 | a:3050//var/d.fdb
      jdbc:firebird://a/C:/d.fdb | a:3050/C:/d.fdb
      jdbc:firebirdsql:embedded:C:\\d.fdb | jdbc:firebirdsql/C:\\d.fdb
      jdbc:db2:d | jdbc:db2/d
      jdbc:db2:d:user=u;password=x@y; | jdbc:db2/d
      jdbc:db2://a/d:clientRerouteAlternateServerName=b,c;clientRerouteAlternatePortNumber=1,2; | a:50000,b:1,c:2/d
      jdbc:as400://a/d;naming=sql | a/d
      jdbc:as400:a;database name=d | a/d
      """)
  void findsHostsPortsAndDatabase(String url, String expected) {
    assertThat(Destination.jdbc(url)).hasToString(expected).matches(found -> found.recognised);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "jdbc:",
        "jdbc:odbc:orders",
        "http://a/d",
        "jdbc:mysql://a:port/d",
        "jdbc:mysql://a:70000/d",
        "jdbc:mysql:a/d",
        "jdbc:bigquery://https://a/bigquery/v2:443;ProjectId=d",
        "jdbc:exa:a1..3:8563",
        "jdbc:sybase:jndi:ldap://directory:389/servername=main",
        "jdbc:informix-sqli:informixserver=main;SQLH_TYPE=FILE",
        "jdbc:oracle:thin:",
        "jdbc:oracle:thin:@()"
      })
  void guessesNothingForAnUnknownForm(String url) {
    Destination found = Destination.jdbc(url);
    assertThat(found.recognised).isFalse();
    assertThat(found.addresses).isEmpty();
    assertThat(found.database).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:other://a:1;b:2/d",
        "jdbc:oracle:thin:@((ADDRESS=(HOST=a)(PORT=1))(CONNECT_DATA=(SERVICE_NAME=d))(CONNECT_DATA=(SERVICE_NAME=e)))",
        "jdbc:datadirect:db2://a:1;AlternateServers=(b:2,c:3)",
        "jdbc:sqlserver://a:1;failoverPartner=b:port",
        "jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST=a)(PORT=1))(ADDRESS=(HOST=b)(PORT=x)))"
      })
  void keepsWhatItCanReadAndSaysThatAHostMayBeLost(String url) {
    Destination found = Destination.jdbc(url);
    assertThat(found.recognised).isFalse();
    assertThat(found.addresses).containsExactly(new Address("a", 1));
    assertThat(found.whatIsMissed()).contains("only as far as a:1");
  }

  @Test
  void keepsNoPieceOfAPasswordThatHoldsDelimiters() {
    Random random = new Random(2);
    String delimiters = "@:/?;,=#&[] \\";
    for (int i = 0; i < 20_000; i++) {
      StringBuilder password = new StringBuilder(SECRET);
      for (int pieces = random.nextInt(3); pieces > 0; pieces--) {
        password.append(delimiters.charAt(random.nextInt(delimiters.length()))).append(SECRET);
      }
      String url = WITH_PASSWORD.get(i % WITH_PASSWORD.size()).formatted(password);
      assertThat(Destination.jdbc(url).toString()).as(url).doesNotContain(SECRET);
    }
  }

  @Test
  void readsAnyMangledUrlAsPrintableText() {
    Random random = new Random(3);
    String noise = "@:/?;,=(){}[]\"\\ \n\u001b1";
    for (int i = 0; i < 40_000; i++) {
      StringBuilder url =
          new StringBuilder(WITH_PASSWORD.get(i % WITH_PASSWORD.size()).formatted("p"));
      for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
        int at = random.nextInt(url.length());
        url.replace(at, at + random.nextInt(4), "" + noise.charAt(random.nextInt(noise.length())));
      }
      Destination found = Destination.jdbc(url.toString());
      assertThat(found.toString()).as("%s", url).doesNotContain("\n", "\u001b");
      assertThat(found).isEqualTo(Destination.jdbc(url.toString()));
    }
  }

  @Test
  void isTheSameHoweverItWasWritten() {
    assertThat(Destination.http("API", 443))
        .isEqualTo(Destination.http("api", 443))
        .isNotEqualTo(Destination.http("api", 80));
    assertThat(Destination.http("[::1]", 80)).isEqualTo(Destination.http("::1", 80));
    assertThat(Destination.jdbc("jdbc:postgresql://a/d?user=x"))
        .isEqualTo(Destination.jdbc("jdbc:p6spy:postgresql://A:5432/d"))
        .hasSameHashCodeAs(Destination.jdbc("jdbc:p6spy:postgresql://A:5432/d"))
        .isNotEqualTo(Destination.jdbc("jdbc:postgresql://a/e"));
  }
}
