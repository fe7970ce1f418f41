package io.seawall.policy.match;

/** One value of {@code match.call}: {@code Class#method}, with wildcards in either part. */
public final class CallPattern {
  private final String type;
  private final String method;

  /** Takes the canonical spelling. */
  public CallPattern(String text) {
    int hash = text.indexOf('#');
    type = text.substring(0, hash);
    method = text.substring(hash + 1);
  }

  public boolean coversType(String binaryName) {
    return Glob.CLASS.matches(type, binaryName);
  }

  public boolean coversMethod(String name) {
    return Glob.METHOD.matches(method, name);
  }

  /** Takes {@code Class#method}. */
  boolean covers(String call) {
    int hash = call.indexOf('#');
    return hash > 0
        && coversType(call.substring(0, hash))
        && coversMethod(call.substring(hash + 1));
  }

  /** Errs towards false. */
  boolean coversAllOf(CallPattern other) {
    return Glob.CLASS.matchesAllOf(type, other.type)
        && Glob.METHOD.matchesAllOf(method, other.method);
  }

  @Override
  public String toString() {
    return type + "#" + method;
  }
}
