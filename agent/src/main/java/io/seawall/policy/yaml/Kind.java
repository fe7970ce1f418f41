package io.seawall.policy.yaml;

import io.seawall.jvm.log.Text;
import io.seawall.policy.Durations;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.match.HostPattern;
import io.seawall.policy.settings.RedisUrl;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The kinds of value. Each has one canonical spelling, which is what settings hold. */
enum Kind {
  DURATION("a duration from 1ms to 720h, such as 250ms, 2s or 1m"),
  WAIT("a duration from 0ms to 720h, such as 250ms, 2s or 1m"),
  PERIOD("a duration from 1ms to 720h, such as 250ms, 2s or 1m, or auto"),
  COUNT("a whole number from 1 to 1000000"),
  LIMIT("a whole number from 1 to 1000000, or auto"),
  PORT("a port from 1 to 65535"),
  RATE("a rate from 1/h to 1000000/s, such as 100/s or 600/m"),
  ANSWER("one status from 200 to 599"),
  ERROR("one status from 400 to 599, or io"),
  FORCE("open, closed or none", "open", "closed"),
  FIELD("name: value pairs in ASCII, such as {Content-Type: text/plain}"),
  BODY("text, in quotes if it is JSON"),
  FACTOR("a number from 1 to 100, such as 2 or 1.5"),
  PERCENT("a percentage above 0% and up to 100%, such as 50%"),
  STATUS("a status such as 503, a class such as 5xx or a range such as 502-504"),
  VERSION("1"),
  SWITCH("true or false"),
  MODE("enforce, observe or off", "enforce", "observe", "off"),
  AUDIENCE("local, public or off", "local", "public", "off"),
  FORMAT("text or json", "text", "json"),
  SCOPE("jvm or fleet", "jvm", "fleet"),
  JITTER("full or none", "full", "none"),
  PROTOCOL(Protocol.all()),
  SERVED(Protocol.having("inbound", Protocol.all())),
  METHOD(
      "an HTTP method such as GET or POST",
      "GET",
      "HEAD",
      "OPTIONS",
      "POST",
      "PUT",
      "PATCH",
      "DELETE",
      "TRACE",
      "CONNECT",
      "QUERY",
      "PURGE",
      "SEARCH",
      "REPORT",
      "PROPFIND",
      "PROPPATCH",
      "MKCOL",
      "COPY",
      "MOVE",
      "LOCK",
      "UNLOCK",
      "LINK",
      "UNLINK",
      "MERGE"),
  NAME("a name of up to 100 printable characters"),
  HEADER("the name of a header alone, such as Idempotency-Key"),
  HOST("a host such as api.internal, \"*.internal:8443\" or \"[::1]:8080\""),
  CLASS("a class such as com.acme.Billing, or a package such as com.acme.**"),
  CALL("a class and a method, in quotes, such as \"com.acme.Ledger#post*\""),
  PATH("a path such as /orders/* or /api/**"),
  DATABASE("the name of a database alone, such as orders"),
  FILE("the path of a file, such as seawall-report.yaml or seawall.log"),
  PEM("the path of a PEM file, such as ca.pem"),
  REDIS("a URL such as redis://:password@host:6379/0, or rediss:// for TLS"),
  SENTINEL("host:port, or a URL such as redis://:password@host:26379"),
  LISTENER("a port such as 9464, or a host and a port such as 0.0.0.0:9464");

  /** Completes "write …" in a message. */
  final String expected;

  /** The words that it takes, separated by spaces; empty if its values are not words. */
  private final String words;

  Kind(String expected, String... words) {
    this.expected = expected;
    this.words = String.join(" ", words);
  }

  Kind(List<Protocol> protocols) {
    List<String> names = new ArrayList<>();
    List<String> choices = new ArrayList<>();
    for (Protocol protocol : protocols) {
      List<String> others = protocol.schemes();
      others.remove(protocol.word);
      names.add(protocol.word);
      choices.add(
          protocol.word
              + (others.isEmpty() ? "" : " (which covers " + String.join(", ", others) + ")"));
    }
    this.expected = Text.oneOf(choices);
    this.words = String.join(" ", names);
  }

  List<String> words() {
    return words.isEmpty() ? Collections.<String>emptyList() : Arrays.asList(words.split(" ", -1));
  }

  /** Whether its values are the user's own text, which is quoted when printed. */
  boolean isText() {
    return this == NAME
        || this == HEADER
        || this == FIELD
        || this == BODY
        || this == HOST
        || this == CLASS
        || this == CALL
        || this == PATH
        || this == DATABASE
        || this == FILE
        || this == PEM
        || mayHoldPassword()
        || this == LISTENER;
  }

  boolean mayHoldPassword() {
    return this == REDIS || this == SENTINEL;
  }

  /** How to mend a Redis URL or a list of sentinels; null if it is valid. */
  @Nullable String mendOfUrl(String text) {
    try {
      if (this == REDIS) {
        RedisUrl.parse(text);
      } else {
        RedisUrl.parseSentinels(text, false);
      }
      return null;
    } catch (IllegalArgumentException malformed) {
      return malformed.getMessage();
    }
  }

  /** The canonical spelling of the text, or null if it is not of this kind. */
  @Nullable String canonical(String text) {
    switch (this) {
      case DURATION:
      case WAIT:
        long nanos = Quantities.nanos(text);
        return nanos > 0 || (nanos == 0 && this == WAIT) ? Durations.format(nanos) : null;
      case PERIOD:
        return text.equalsIgnoreCase("auto") ? "auto" : DURATION.canonical(text);
      case COUNT:
        return whole(text, 1, 1_000_000);
      case LIMIT:
        return text.equalsIgnoreCase("auto") ? "auto" : whole(text, 1, 1_000_000);
      case PORT:
        return whole(text, 1, 65_535);
      case ANSWER:
        return whole(text, 200, 599);
      case ERROR:
        return text.equalsIgnoreCase("io") ? "io" : whole(text, 400, 599);
      case RATE:
        double perHour = Quantities.perHour(text);
        return perHour >= 1 && perHour <= 3600e6 ? Quantities.formatRate(perHour) : null;
      case FIELD:
        return isAscii(text) && Text.printable(text).equals(text) ? text : null;
      case BODY:
        return text;
      case FACTOR:
        double factor = Quantities.number(text);
        return factor >= 1 && factor <= 100 ? Quantities.format(factor) : null;
      case PERCENT:
        double percent = Quantities.percent(text);
        return percent > 0 && percent <= 100 ? Quantities.format(percent) + "%" : null;
      case STATUS:
        return StatusRanges.isRange(text) ? text : null;
      case VERSION:
        return Quantities.number(text) == 1 ? "1" : null;
      case SWITCH:
        return isOn(text) ? "true" : isOff(text) ? "false" : null;
      case MODE:
      case AUDIENCE:
        // Tools that follow YAML 1.1 rewrite off as false.
        return isOff(text) ? "off" : word(text);
      case JITTER:
        return isOff(text) ? "none" : isOn(text) ? "full" : word(text);
      case NAME:
        return text.length() <= 100 && Text.printable(text).equals(text) ? text : null;
      case HEADER:
        return Text.isMadeOf(text, "-_.") && isAscii(text) ? text.toLowerCase(Locale.ROOT) : null;
      case HOST:
        HostPattern host = HostPattern.parse(text);
        return host == null || text.startsWith(".") ? null : host.toString();
      case CLASS:
        boolean dotted = !text.startsWith(".") && !text.endsWith(".") && !text.contains("..");
        return dotted && Text.isMadeOf(text, "._$*") ? text : null;
      case CALL:
        int hash = text.indexOf('#');
        return hash > 0
                && CLASS.canonical(text.substring(0, hash)) != null
                && hash + 1 < text.length()
                && Text.isMadeOf(text.substring(hash + 1), "_$*")
            ? text
            : null;
      case PATH:
        boolean rooted = text.startsWith("/") || text.startsWith("**");
        return rooted && Text.isMadeOf(text, "/*-._~%!$&'()+,;=:@") ? text : null;
      case DATABASE:
        return Text.isMadeOf(text, "*-._~$#%+/\\: ")
                && !text.contains("://")
                && !text.startsWith("jdbc:")
            ? text.toLowerCase(Locale.ROOT)
            : null;
      case REDIS:
      case SENTINEL:
        return mendOfUrl(text) == null ? text : null;
      case PEM:
      case FILE:
        return isOn(text) || text.endsWith("/") || !Text.printable(text).equals(text) ? null : text;
      case LISTENER:
        String port = whole(text, 1, 65_535);
        HostPattern listener = HostPattern.parse(port == null ? text : "127.0.0.1:" + port);
        return listener == null || listener.written.port < 0 || text.contains("*")
            ? null
            : listener.toString();
      case FORCE:
      case FORMAT:
      case SCOPE:
      case PROTOCOL:
      case SERVED:
      case METHOD:
        return word(text);
    }
    throw new AssertionError(this);
  }

  static boolean isOn(String text) {
    return text.equalsIgnoreCase("on")
        || text.equalsIgnoreCase("true")
        || text.equalsIgnoreCase("yes");
  }

  static boolean isOff(String text) {
    return text.equalsIgnoreCase("off")
        || text.equalsIgnoreCase("false")
        || text.equalsIgnoreCase("no");
  }

  static boolean isNone(String text) {
    return text.equalsIgnoreCase("none");
  }

  private static @Nullable String whole(String text, int least, int most) {
    double number = Quantities.number(text);
    return number >= least && number <= most && number == Math.rint(number)
        ? Quantities.format(number)
        : null;
  }

  private @Nullable String word(String text) {
    for (String word : words()) {
      if (word.equalsIgnoreCase(text)) {
        return word;
      }
    }
    return null;
  }

  private static boolean isAscii(String text) {
    return text.getBytes(StandardCharsets.UTF_8).length == text.length();
  }
}
