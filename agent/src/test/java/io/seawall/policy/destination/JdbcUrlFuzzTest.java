package io.seawall.policy.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.FuzzTarget;
import io.seawall.jvm.log.Text;
import java.util.List;
import java.util.stream.Stream;

/** Each text is read as a URL. A short one is also tried as the password in every form of URL. */
class JdbcUrlFuzzTest extends FuzzTarget {
  private static final String SECRET = "zq7x";
  private static final int LONGEST_PASSWORD = 16;

  /** Where nothing says how a password ends, so that it may hold any punctuation. */
  private static final List<String> BARE =
      List.of(
          "jdbc:mariadb://app:%s@db:3306/orders",
          "jdbc:postgresql://db/orders?password=%s",
          "jdbc:postgresql:app:%s@db/orders",
          "jdbc:sqlserver://app:%s@db;database=orders",
          "jdbc:oracle:thin:app/%s@db:1521:orders",
          "jdbc:h2:mem:orders;PASSWORD=%s",
          "jdbc:db2://db:50000/orders:password=%s;",
          "jdbc:db2:orders:password=%s;",
          "jdbc:as400://db/orders;password=%s",
          "jdbc:teradata://db/PASSWORD=%s,DATABASE=orders",
          "jdbc:sap://a:30015;b:30015/?password=%s",
          "jdbc:sap://a:30015;password=%s",
          "jdbc:sap://app:%s@db:30015/",
          "jdbc:snowflake://db/?password=%s&db=orders",
          "jdbc:trino://app:%s@db:8080/orders/default",
          "jdbc:sybase:Tds:db:4100?PASSWORD=%s",
          "jdbc:jtds:sybase://db/orders;password=%s",
          "jdbc:informix-sqli://db:1533:password=%s;INFORMIXSERVER=main",
          "jdbc:informix-sqli://app:%s@db:1533/orders:INFORMIXSERVER=main",
          "jdbc:informix-direct://orders;password=%s",
          "jdbc:firebirdsql:db/3050:orders?password=%s",
          "jdbc:firebirdsql:orders;password=%s",
          "jdbc:exa:db:8563;password=%s",
          "jdbc:exa:app:%s@db",
          "jdbc:other://app:%s@db/orders",
          "jdbc:other://db:1/orders:password=%s",
          "jdbc:other:app/%s@db");

  @Override
  protected List<String> samples() {
    Stream<String> passwords =
        Stream.of(
            "p", "a;b", "a@b", "/a?b=", "a:b/c", "{a}'b\"", ",a;b=", "a://K;b=", "@a,b:", "/a;={");
    Stream<String> urls =
        Stream.of(
            "jdbc:mysql://address=(host=a)(port=1),(host=b,port=2),u:p@[::1]:3/d",
            "jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST=a)(PORT=1))(CONNECT_DATA=(SID=d)))",
            "jdbc:oracle:thin:@ldap://dir:389/orders,cn=OracleContext",
            "jdbc:sqlserver://a\\inst:1;database={d;e};failoverPartner=b",
            "jdbc:db2://a/d:clientRerouteAlternateServerName=b,c;clientRerouteAlternatePortNumber=1",
            "jdbc:db2:a=b:",
            "jdbc:tc:postgresql:16:///d?host=a");
    return Stream.of(passwords, urls, BARE.stream().map(form -> form.formatted("p")))
        .flatMap(samples -> samples)
        .toList();
  }

  @Override
  protected void check(String text) {
    Destination found = Destination.jdbc(text);
    String said = found + found.whatIsMissed();
    assertThat(Text.printable(said)).isEqualTo(said);
    assertThat(found).isEqualTo(Destination.jdbc(text));
    for (Address address : found.addresses) {
      assertThat(address.host).isNotEmpty();
      assertThat(address.port).isBetween(Address.UNKNOWN_PORT, 65_535).isNotZero();
    }
    if (text.length() <= LONGEST_PASSWORD) {
      String password = text.replaceAll("[^\\p{Punct} ]+", SECRET);
      BARE.forEach(form -> assertKeptOut(form, password));
      // To MySQL's own driver that is a list of hosts, each with its login.
      if (!password.matches(".*@.*,.*:.*")) {
        assertKeptOut("jdbc:mysql://app:%s@db:3306/orders", password);
      }
    }
    String quoted = SECRET + text + ";database=" + SECRET + ",DATABASE=" + SECRET;
    assertKeptOut("jdbc:sqlserver://db;password={%s}", quoted.replace("}", "}}"));
    assertKeptOut("jdbc:teradata://db/PASSWORD='%s'", quoted.replace("'", "''"));
    assertKeptOut("jdbc:oracle:thin:app/\"%s\"@//db/orders", quoted.replace("\"", ""));
  }

  private static void assertKeptOut(String form, String password) {
    String url = form.replace("%s", password);
    Destination found = Destination.jdbc(url);
    if ((found + found.whatIsMissed()).contains(SECRET)) {
      throw new AssertionError(url + " gives " + found);
    }
  }
}
