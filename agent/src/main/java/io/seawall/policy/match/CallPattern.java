package io.seawall.policy.match;

import java.util.Arrays;
import java.util.List;

/** One value of {@code match.call}: {@code Class#method}, with wildcards in either part. */
public final class CallPattern {
  private static final List<String> OF_EVERY_OBJECT =
      Arrays.asList("clone", "equals", "finalize", "hashCode", "toString");

  private final String type;
  private final String method;

  /** Takes the canonical spelling. */
  public CallPattern(String text) {
    int hash = text.indexOf('#');
    type = text.substring(0, hash);
    method = text.substring(hash + 1);
  }

  /**
   * A class that CGLIB generates counts only as a subclass, since its own methods make the proxy
   * work.
   */
  public boolean coversType(String binaryName) {
    return !binaryName.contains("CGLIB$$") && Glob.CLASS.matches(type, binaryName);
  }

  /** No wildcard covers the methods that every object has, which a logger or a map may call. */
  public boolean coversMethod(String name) {
    return OF_EVERY_OBJECT.contains(name) ? spellsOut(name) : Glob.METHOD.matches(method, name);
  }

  /** Whether it names this very method, with no wildcard. */
  public boolean spellsOut(String name) {
    return method.equals(name);
  }

  /** Whether it says nothing of the method's name. */
  public boolean coversAnyMethod() {
    return method.equals("*");
  }

  /** Whether it can name a class of the JDK or of the agent. Errs towards true. */
  public boolean reachesTheJdkOrTheAgent() {
    int star = type.indexOf('*');
    String start = star < 0 ? type : type.substring(0, star);
    boolean hasAPackage = type.contains(".") || type.contains("**");
    for (String reserved : ReservedPackages.ALL) {
      if (start.startsWith(reserved) || (star >= 0 && hasAPackage && reserved.startsWith(start))) {
        return true;
      }
    }
    return ReservedPackages.ALONE.contains(type.substring(0, type.lastIndexOf('.') + 1));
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
