package io.seawall.policy.settings;

import io.seawall.policy.destination.HostList;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Redis server or a sentinel, and how to log in to it. {@code java.net.URI} would refuse the
 * passwords that people paste and hosts with an underscore, and its exception quotes the text.
 */
public final class RedisUrl {
  /** Where one URL of several ends. Any other comma may be part of a password. */
  public static final String BETWEEN_URLS = "(?i),\\s*(?=rediss?://)";

  private static final Pattern SCHEME = Pattern.compile("(?i)redis(s?)://");
  private static final Pattern SERVER =
      Pattern.compile("(\\[[^]]*]|[^:/]*)(?::([^/]*))?(?:/(.*))?");
  private static final Pattern OPTIONS = Pattern.compile("(?i)[?&,]password=|\\?[^@]*$");

  public final boolean tls;
  public final @Nullable String user;
  public final @Nullable String password;

  /** Whether the password had escapes such as %40, which its owner may not have meant as such. */
  public final boolean passwordWasDecoded;

  /** In its own letter case, as a master's name needs. An IPv6 address has no brackets. */
  public final String host;

  public final int port;
  public final int database;

  private RedisUrl(boolean tls, String login, String server, int defaultPort) {
    this.tls = tls;
    int colon = login.indexOf(':');
    String written = login.substring(colon + 1);
    user = colon > 0 ? decoded(login.substring(0, colon)) : null;
    password = written.isEmpty() && user == null ? null : decoded(written);
    passwordWasDecoded = password != null && !password.equals(written);

    Matcher parts = SERVER.matcher(server);
    require(parts.matches(), "write host:port after the password");
    require(server.indexOf(',') < 0, "name one server here, and list any sentinels in sentinels");
    String portText = parts.group(2);
    require(
        portText == null || portText.indexOf(':') < 0,
        "put an IPv6 address in brackets, as in \"redis://[::1]:6379\", or an @ after the password");
    host = parts.group(1).replaceAll("^\\[(.*)]$", "$1");
    require(
        HostList.isHost(host),
        "the host is missing or misspelt; a password goes before it, as in redis://:password@host, in quotes if it has a comma or a space");
    port = portText == null ? defaultPort : HostList.port(portText);
    require(port > 0, "write a port from 1 to 65535, or an @ and the host after the password");
    String number = parts.group(3) == null ? "" : parts.group(3);
    require(number.matches("\\d{0,9}"), "write only the number of a database after the /");
    database = number.isEmpty() ? 0 : Integer.parseInt(number);
  }

  private RedisUrl(RedisUrl login, String host, int port) {
    tls = login.tls;
    user = login.user;
    password = login.password;
    passwordWasDecoded = login.passwordWasDecoded;
    database = login.database;
    this.host = host;
    this.port = port;
  }

  /** The same login and database at the address that a sentinel gave. */
  public RedisUrl at(String host, int port) {
    return new RedisUrl(this, host, port);
  }

  /**
   * Reads the URL of a server.
   *
   * @throws IllegalArgumentException with how to mend the text, and nothing of the text itself
   */
  public static RedisUrl parse(String text) {
    require(
        SCHEME.matcher(text).lookingAt(),
        text.toLowerCase(Locale.ROOT).matches("(?s)rediss?.sentinel.*")
            ? "write redis://NAME with the master's name, and list the sentinels in sentinels"
            : "start it with redis://, or with rediss:// for TLS, as in redis://:password@host:6379");
    return parse(text, false, 6379);
  }

  /** Reads sentinels with commas between them. Those with no scheme use TLS if {@code tls}. */
  public static List<RedisUrl> parseSentinels(String text, boolean tls) {
    List<RedisUrl> sentinels = new ArrayList<>();
    for (String run : text.replaceFirst(",\\s*$", "").split(BETWEEN_URLS, -1)) {
      int hosts = run.lastIndexOf('@') + 1;
      String login = run.substring(0, hosts);
      for (String server : run.substring(hosts).split(",", -1)) {
        sentinels.add(parse(login + server.trim(), tls, 26379));
        login = "";
      }
    }
    return sentinels;
  }

  private static RedisUrl parse(String written, boolean tlsUnlessSaid, int defaultPort) {
    // A variable that was filled from a file often ends in a line break, also in mid-URL.
    String text = written.replaceAll("[\r\n]", "");
    require(
        !OPTIONS.matcher(text).find(),
        "leave out the options; write the rest as in rediss://user:password@host:6379/0");
    Matcher scheme = SCHEME.matcher(text);
    boolean said = scheme.lookingAt();
    int at = text.lastIndexOf('@');
    require(
        said || (at < 0 && !text.contains("://")),
        "write host:port, or a URL such as redis://:password@host:26379");
    int start = said ? scheme.end() : 0;
    return new RedisUrl(
        said ? !scheme.group(1).isEmpty() : tlsUnlessSaid,
        at < 0 ? "" : text.substring(start, at),
        text.substring(Math.max(start, at + 1)),
        defaultPort);
  }

  /** Text that is not percent-encoded UTF-8 throughout stands for itself. */
  private static String decoded(String text) {
    try {
      String decoded = URLDecoder.decode(text.replace("+", "%2B"), "UTF-8");
      return decoded.indexOf('\ufffd') < 0 && !text.contains("%-") ? decoded : text;
    } catch (IllegalArgumentException | UnsupportedEncodingException notEncoded) {
      return text;
    }
  }

  private static void require(boolean holds, String mend) {
    if (!holds) {
      throw new IllegalArgumentException(mend);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RedisUrl
        && toString().equals(other.toString())
        && Objects.equals(user, ((RedisUrl) other).user)
        && Objects.equals(password, ((RedisUrl) other).password);
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  /** Hides the user too, which is the start of the password where that has a colon. */
  @Override
  public String toString() {
    return (tls ? "rediss://" : "redis://")
        + (password == null ? "" : "***@")
        + (host.indexOf(':') < 0 ? host : "[" + host + "]")
        + ":"
        + port
        + (database == 0 ? "" : "/" + database);
  }
}
