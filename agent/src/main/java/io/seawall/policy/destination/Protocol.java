package io.seawall.policy.destination;

import io.seawall.jvm.log.Text;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The table of protocols, with a constant for each row. Matching, the checks of a policy file, the
 * report and the commands all follow it, and none of them names a protocol.
 */
public abstract class Protocol {
  /**
   * For {@link #has}: nothing in a call shows whether it reads, writes or polls. So it is retried
   * only where a policy singles it out, and its silence says little.
   */
  public static final String CALLS_LOOK_ALIKE = "calls-look-alike";

  /** For {@link #has}: a {@code retry} from {@code defaults} does not apply. */
  public static final String OWN_RETRY_ONLY = "own-retry-only";

  /**
   * For {@link #has}: Seawall sees bytes and no calls, so it times each wait by itself, and an
   * answer only where a policy names the port.
   */
  public static final String TIMED_BY_WAITS = "timed-by-waits";

  private static final List<Protocol> ROWS = new ArrayList<>();

  public static final Protocol HTTP =
      new Protocol(
          "HTTP",
          /* coveredByDefault= */ true,
          "http://host/path https://host/path",
          "host class path method",
          "timeout timeout.connect retry retry.max-retry-after breaker bulkhead rate-limit fallback"
              + " fault deadline-header inbound") {
        @Override
        public @Nullable Destination destinationOf(String url) {
          try {
            URL parsed = new URL(url);
            return schemes().contains(parsed.getProtocol()) && !parsed.getHost().isEmpty()
                ? Destination.http(parsed.getProtocol(), parsed.getHost(), parsed.getPort())
                : null;
          } catch (MalformedURLException notHttp) {
            return null;
          }
        }
      };

  public static final Protocol JDBC =
      new Protocol(
          "JDBC",
          /* coveredByDefault= */ true,
          "jdbc:...",
          "host class database",
          "timeout timeout.connect retry retry.statements breaker bulkhead rate-limit fault") {
        @Override
        public @Nullable Destination destinationOf(String url) {
          return url.regionMatches(true, 0, "jdbc:", 0, 5) ? Destination.jdbc(url) : null;
        }
      };

  public static final Protocol GRPC =
      new Protocol(
          "gRPC",
          /* coveredByDefault= */ false,
          "grpc://host/package.Service/Method",
          "host class path",
          "timeout retry retry.max-retry-after breaker bulkhead rate-limit fault inbound "
              + CALLS_LOOK_ALIKE
              + " "
              + OWN_RETRY_ONLY) {
        @Override
        public @Nullable Destination destinationOf(String url) {
          return url.regionMatches(true, 0, "grpc://", 0, 7) ? GrpcTarget.ofUrl(url) : null;
        }

        @Override
        public String untimed() {
          return "A stream has no limit.";
        }
      };

  public static final Protocol REDIS =
      new Protocol(
          "Redis",
          /* coveredByDefault= */ false,
          "redis://host:port rediss://host:port",
          "host class",
          "timeout breaker bulkhead rate-limit fault") {
        @Override
        public @Nullable Destination destinationOf(String url) {
          return serverOf(url, 6379);
        }

        @Override
        public String untimed() {
          return "Blocking commands and subscriptions have no limit.";
        }
      };

  public static final Protocol TCP =
      new Protocol(
          "TCP",
          /* coveredByDefault= */ false,
          "tcp://host:port",
          "host class",
          "timeout timeout.connect breaker " + TIMED_BY_WAITS) {
        @Override
        public @Nullable Destination destinationOf(String url) {
          return serverOf(url, Address.UNKNOWN_PORT);
        }

        @Override
        public String untimed() {
          return "A thread that reads in the background has no limit.";
        }
      };

  /** Methods that the user names. A destination is a class, and a path is {@code Class#method}. */
  public static final Protocol CALL =
      new Protocol(
          "call",
          /* coveredByDefault= */ false,
          "call://package.Class#method",
          "call class",
          "timeout retry breaker bulkhead rate-limit fault " + OWN_RETRY_ONLY) {
        @Override
        public @Nullable Destination destinationOf(String url) {
          String method = pathOf(url);
          return Text.isMadeOf(method, "._$#") && method.indexOf('#') > 0
              ? Destination.ofClass(method.substring(0, method.indexOf('#')))
              : null;
        }

        @Override
        public String pathOf(String url) {
          return url.trim().replaceFirst("^call://", "");
        }

        @Override
        public String untimed() {
          return "A method that only computes cannot be ended.";
        }
      };

  /** Its name in a sentence. */
  public final String title;

  /** Its name in a policy file, a report and a metric's label: the title in lower case. */
  public final String word;

  /**
   * Whether a policy with no {@code protocol} covers it. This is false for every protocol but HTTP
   * and JDBC, or else an upgrade would put an existing {@code timeout: 10s} on calls that are meant
   * to last, such as a subscription.
   */
  public final boolean coveredByDefault;

  /** How to write its URLs, for a user who wrote one that cannot be read. */
  public final List<String> urlForms;

  private final List<String> keys;

  /**
   * Adds a row. Each list is separated by spaces.
   *
   * @param matchKeys the keys of {@code match} that its calls can be tested against
   * @param sections the sections that act on its calls, those of their keys that change the longest
   *     wait for some protocols only, and {@code inbound} if its servers are covered
   */
  Protocol(
      String title, boolean coveredByDefault, String urlForms, String matchKeys, String sections) {
    this.title = title;
    this.word = title.toLowerCase(Locale.ROOT);
    this.coveredByDefault = coveredByDefault;
    this.urlForms = Arrays.asList(urlForms.split(" ", -1));
    this.keys = Arrays.asList((matchKeys + " " + sections).split(" ", -1));
    ROWS.add(this);
  }

  /** Null if the URL is another protocol's, or cannot be read. */
  public abstract @Nullable Destination destinationOf(String url);

  /** What {@code match} tests of such a URL besides its destination. */
  public String pathOf(String url) {
    Matcher path = Pattern.compile("[^/]*//[^/?#]*([^?#]*)").matcher(url.trim());
    return path.lookingAt() ? path.group(1) : "";
  }

  /** A sentence on the calls that no timeout ends, if there are any to mention. */
  public String untimed() {
    return "";
  }

  /** Reads a URL of which only the host and the port count. */
  final @Nullable Destination serverOf(String url, int usualPort) {
    // A password may hold any character, so all up to the last @ goes.
    Matcher parts =
        Pattern.compile("(?s)(\\w+)://(?:.*@)?(\\[.*]|[^:/?#]+)(?::([0-9]{1,5}))?(?:[/?#].*)?")
            .matcher(url.trim());
    if (!parts.matches() || !schemes().contains(parts.group(1).toLowerCase(Locale.ROOT))) {
      return null;
    }
    int port = parts.group(3) == null ? usualPort : Integer.parseInt(parts.group(3));
    return port == Address.UNKNOWN_PORT ? null : Destination.of(this, parts.group(2), port);
  }

  /** Whether a match key such as {@code path}, or a section such as {@code retry}, applies. */
  public final boolean has(String key) {
    return keys.contains(key);
  }

  /** Such as http and https. */
  public final List<String> schemes() {
    List<String> schemes = new ArrayList<>();
    for (String form : urlForms) {
      schemes.add(form.substring(0, form.indexOf(':')));
    }
    return schemes;
  }

  public static List<Protocol> all() {
    return Collections.unmodifiableList(ROWS);
  }

  /** Those that {@code match.protocol} covers if it lists these words, which may be none. */
  public static List<Protocol> named(List<String> words) {
    List<Protocol> named = new ArrayList<>();
    for (Protocol protocol : ROWS) {
      if (words.isEmpty() ? protocol.coveredByDefault : words.contains(protocol.word)) {
        named.add(protocol);
      }
    }
    return named;
  }

  /** Those among the given ones to which the key applies. */
  public static List<Protocol> having(String key, List<Protocol> among) {
    List<Protocol> having = new ArrayList<>();
    for (Protocol protocol : among) {
      if (protocol.has(key)) {
        having.add(protocol);
      }
    }
    return having;
  }
}
