package io.seawall.policy.yaml;

import io.seawall.policy.settings.RedisUrl;
import java.util.ArrayList;
import java.util.List;

/** Takes the passwords out of Redis URLs as they were written, with their variables. */
public final class Logins {
  /** Stand in for a password, or user:password, that was written into the file. */
  public static final String REDIS = "SEAWALL_REDIS_LOGIN";

  public static final String SENTINEL = "SEAWALL_SENTINEL_LOGIN";

  private static final String VARIABLE = "\\$\\{[^:}]*(:-?)?}";
  private static final String FROM_THE_ENVIRONMENT =
      "(([\\w.-]*|" + VARIABLE + "):)?(" + VARIABLE + ")?";

  private Logins() {}

  /** The variable has an empty default, so that a file with the result is valid without it. */
  static String replace(String written, String variable) {
    List<String> urls = new ArrayList<>();
    boolean inDefault = false;
    for (String url : written.split(RedisUrl.BETWEEN_URLS, -1)) {
      int at = url.lastIndexOf('@');
      int scheme = url.indexOf("://");
      int start = scheme >= 0 && scheme < at ? scheme + 3 : 0;
      if (at < 0 || url.substring(start, at).matches(FROM_THE_ENVIRONMENT)) {
        urls.add(url);
      } else if (endsInVariable(url.substring(0, at), inDefault)) {
        // Variables do not nest, so the default only loses its login.
        int opening = url.lastIndexOf("${", at);
        urls.add(
            opening < start
                ? url.substring(0, start) + url.substring(at + 1)
                : url.substring(0, start)
                    + url.substring(opening, url.indexOf(':', opening) + 1)
                    + url.substring(at + 1));
      } else {
        String before = start > 0 ? url.substring(0, start) : "redis://";
        urls.add(before + "${" + variable + ":}" + url.substring(at));
      }
      inDefault = endsInVariable(url, inDefault);
    }
    return String.join(",", urls);
  }

  private static boolean endsInVariable(String text, boolean startsInOne) {
    int opening = text.lastIndexOf("${");
    return (startsInOne || opening >= 0) && text.lastIndexOf('}') <= opening;
  }
}
