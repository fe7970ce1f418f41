package io.seawall.policy.destination;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the destination from the target of a gRPC channel. It keeps no login and no query. */
public final class GrpcTarget {
  private static final int USUAL_PORT = 443;

  /** The scheme, the authority and the path. Without a slash, {@code a:80} is no scheme. */
  private static final Pattern URI =
      Pattern.compile("(?s)([a-zA-Z][a-zA-Z0-9+.-]*):(?=/)(?://([^/?#]*))?/?([^?#]*).*");

  private static final Pattern WITH_PORT = Pattern.compile("(?s)(\\[.*]|[^:]*):([0-9]{1,5})");

  private GrpcTarget() {}

  /** Takes any text, such as {@code api:8443}, {@code dns:///api} or {@code xds:///orders}. */
  public static Destination of(String target) {
    // A password may hold any character, so all up to the last @ goes.
    Matcher uri = URI.matcher(target.replaceFirst("(?s)://[^/@]*:.*@", "://"));
    if (!uri.matches()) {
      return at(
          target.startsWith("dns:") && target.indexOf(':', 4) > 0 ? target.substring(4) : target,
          USUAL_PORT);
    }
    String scheme = uri.group(1);
    String authority = uri.group(2) == null ? "" : uri.group(2);
    String path = uri.group(3).replace("%5B", "[").replace("%5D", "]");
    if (scheme.equals("directaddress")) {
      // A socket address prints as name/address:port, and either part may be missing.
      path = path.replaceFirst("^/", "").replaceFirst("/.*(:[0-9]+)$", "$1");
    }
    return at(
        path.isEmpty() ? authority : path,
        scheme.equals("dns") ? USUAL_PORT : Address.UNKNOWN_PORT);
  }

  /** For the form that {@code explain} takes, whose path is the method. */
  static @Nullable Destination ofUrl(String url) {
    Matcher uri = URI.matcher(url);
    return uri.matches() && !uri.group(2).isEmpty() ? at(uri.group(2), USUAL_PORT) : null;
  }

  private static Destination at(String endpoint, int usualPort) {
    // Some resolvers take a list, which is then known by its first entry.
    String first = endpoint.substring(endpoint.lastIndexOf('@') + 1).split("[,?#]", -1)[0];
    Matcher withPort = WITH_PORT.matcher(first);
    return withPort.matches()
        ? Destination.of(Protocol.GRPC, withPort.group(1), Integer.parseInt(withPort.group(2)))
        : Destination.of(Protocol.GRPC, first, usualPort);
  }
}
