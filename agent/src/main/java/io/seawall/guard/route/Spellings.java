package io.seawall.guard.route;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;

/** Undoes the differences between paths that servers and frameworks overlook. */
public final class Spellings {
  private Spellings() {}

  /** Without parameters, empty segments or a trailing slash, and with dot segments resolved. */
  static String resolved(String path) {
    boolean tidy =
        path.indexOf(';') < 0
            && !path.endsWith("/")
            && !path.contains("//")
            && !path.contains("/.");
    return tidy ? path : rebuilt(path, true);
  }

  /**
   * As Spring MVC reads a raw path: decoded, and with {@code ..} for an ordinary segment, which a
   * wildcard or a variable matches.
   */
  static String unresolved(String rawPath) {
    return rebuilt(decoded(rebuilt(rawPath, false)), false);
  }

  /** One with a malformed escape stays as it is. */
  public static String decoded(String rawPath) {
    try {
      return rawPath.indexOf('%') < 0
          ? rawPath
          : URLDecoder.decode(rawPath.replace("+", "%2B"), "UTF-8");
    } catch (UnsupportedEncodingException | IllegalArgumentException malformed) {
      return rawPath;
    }
  }

  private static String rebuilt(String path, boolean resolves) {
    List<String> segments = new ArrayList<>();
    for (String written : path.split("/", -1)) {
      int parameters = written.indexOf(';');
      String segment = parameters < 0 ? written : written.substring(0, parameters);
      if (resolves && segment.equals("..")) {
        segments.subList(Math.max(0, segments.size() - 1), segments.size()).clear();
      } else if (!segment.isEmpty() && !(resolves && segment.equals("."))) {
        segments.add(segment);
      }
    }
    return "/" + String.join("/", segments);
  }
}
