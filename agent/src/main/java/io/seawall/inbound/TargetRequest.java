package io.seawall.inbound;

import io.seawall.guard.route.Spellings;
import org.jspecify.annotations.Nullable;

/** A request to a server that leaves it to a framework to read the target as the client sent it. */
public abstract class TargetRequest implements IncomingRequest {
  private final String rawPath;
  private final String path;

  /** The target is such as {@code /a?b} or {@code http://host/a}, and may be malformed. */
  protected TargetRequest(String target) {
    int end = 0;
    while (end < target.length() && target.charAt(end) != '?' && target.charAt(end) != '#') {
      end++;
    }
    String bare = target.substring(0, end);
    if (!bare.startsWith("/")) {
      int host = bare.indexOf("://");
      int slash = bare.indexOf('/', host + 3);
      bare = host < 0 ? "/" + bare : slash < 0 ? "/" : bare.substring(slash);
    }
    rawPath = bare;
    path = Spellings.decoded(bare);
  }

  @Override
  public final String path() {
    return path;
  }

  @Override
  public final String rawPath() {
    return rawPath;
  }

  @Override
  public final @Nullable String prefix() {
    return null;
  }
}
