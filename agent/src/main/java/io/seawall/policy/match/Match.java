package io.seawall.policy.match;

import io.seawall.policy.destination.Address;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which calls a policy is for. The tests run on every call, so they allocate nothing. */
public final class Match {
  /** Covers every call, also of a protocol that a policy would have to name. */
  public static final Match ANY;

  static {
    List<String> any = Collections.emptyList();
    ANY = new Match(any, any, Protocol.all(), any, any, any);
  }

  private final HostPattern[] hosts;
  private final Glob[] classes;
  private final Glob[] paths;
  private final String[] methods;
  private final Glob[] databases;

  /** Those whose calls can match. For example, a {@code path} rules out JDBC. */
  public final List<Protocol> protocols;

  /** An empty list of patterns or methods sets no condition. */
  public Match(
      List<String> hosts,
      List<String> classes,
      List<Protocol> named,
      List<String> paths,
      List<String> methods,
      List<String> databases) {
    this.hosts = new HostPattern[hosts.size()];
    for (int i = 0; i < this.hosts.length; i++) {
      HostPattern host = HostPattern.parse(hosts.get(i));
      if (host == null) {
        throw new IllegalArgumentException("not a host pattern");
      }
      this.hosts[i] = host;
    }
    this.classes = new Glob[classes.size()];
    for (int i = 0; i < this.classes.length; i++) {
      this.classes[i] = Glob.className(classes.get(i));
    }
    this.paths = new Glob[paths.size()];
    for (int i = 0; i < this.paths.length; i++) {
      this.paths[i] = Glob.path(paths.get(i));
    }
    this.databases = new Glob[databases.size()];
    for (int i = 0; i < this.databases.length; i++) {
      this.databases[i] = Glob.name(databases.get(i));
    }
    this.methods = methods.toArray(new String[0]);
    List<Protocol> possible = hosts.isEmpty() ? named : Protocol.having("host", named);
    possible = classes.isEmpty() ? possible : Protocol.having("class", possible);
    possible = paths.isEmpty() ? possible : Protocol.having("path", possible);
    possible = methods.isEmpty() ? possible : Protocol.having("method", possible);
    possible = databases.isEmpty() ? possible : Protocol.having("database", possible);
    this.protocols = Collections.unmodifiableList(possible);
  }

  /** Tests {@code protocol}, {@code host} and {@code database}. */
  public boolean coversDestination(Destination destination) {
    String database = destination.database;
    return protocols.contains(destination.protocol)
        && (databases.length == 0 || (database != null && any(databases, database)))
        && (hosts.length == 0 || coversAnyOf(destination.addresses));
  }

  /** Whether it has a {@code path} or a {@code method}. */
  public boolean namesRequests() {
    return paths.length > 0 || methods.length > 0;
  }

  /** Tests {@code method} and {@code path}. The path has no query; an empty one is {@code /}. */
  public boolean coversRequest(String method, String path) {
    return (methods.length == 0 || coversMethod(method))
        && (paths.length == 0 || any(paths, path.isEmpty() ? "/" : path));
  }

  /** Every path that it covers begins with one of these. */
  public List<String> pathStarts() {
    List<String> starts = new ArrayList<>();
    for (Glob path : paths) {
      starts.add(path.literalStart());
    }
    return starts.isEmpty() ? Collections.singletonList("") : starts;
  }

  public boolean namesClasses() {
    return classes.length > 0;
  }

  /** Tests one calling class, such as {@code com.acme.Billing$1}. */
  public boolean coversClass(String binaryName) {
    return classes.length == 0 || any(classes, binaryName);
  }

  /** The first key that a call fails, or null if it matches. */
  public @Nullable String failedKey(
      Destination destination, String method, String path, List<String> callers) {
    String database = destination.database;
    if (!protocols.contains(destination.protocol)) {
      return "protocol";
    }
    if (hosts.length > 0 && !coversAnyOf(destination.addresses)) {
      return "host";
    }
    if (databases.length > 0 && (database == null || !any(databases, database))) {
      return "database";
    }
    if (methods.length > 0 && !coversMethod(method)) {
      return "method";
    }
    if (!coversRequest(method, path)) {
      return "path";
    }
    for (String caller : callers) {
      if (coversClass(caller)) {
        return null;
      }
    }
    return namesClasses() ? "class" : null;
  }

  /** Whether it matches every call that the other does. Errs towards false. */
  public boolean coversAllOf(Match other) {
    for (HostPattern theirs : other.hosts) {
      boolean covered = hosts.length == 0;
      for (HostPattern host : hosts) {
        covered |= host.coversAllOf(theirs);
      }
      if (!covered) {
        return false;
      }
    }
    return protocols.containsAll(other.protocols)
        && (hosts.length == 0 || other.hosts.length > 0)
        && (methods.length == 0
            || (other.methods.length > 0
                && Arrays.asList(methods).containsAll(Arrays.asList(other.methods))))
        && coverAllOf(classes, other.classes)
        && coverAllOf(paths, other.paths)
        && coverAllOf(databases, other.databases);
  }

  /** What comparing it costs: the number of its patterns, and one more. */
  public int size() {
    return 1 + hosts.length + classes.length + paths.length + databases.length;
  }

  private static boolean coverAllOf(Glob[] ours, Glob[] theirs) {
    for (Glob other : theirs) {
      boolean covered = ours.length == 0;
      for (Glob glob : ours) {
        covered |= glob.matchesAllOf(other);
      }
      if (!covered) {
        return false;
      }
    }
    return ours.length == 0 || theirs.length > 0;
  }

  private boolean coversAnyOf(List<Address> addresses) {
    for (HostPattern host : hosts) {
      for (int i = 0; i < addresses.size(); i++) {
        if (host.covers(addresses.get(i))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean coversMethod(String method) {
    for (String listed : methods) {
      if (listed.equalsIgnoreCase(method)) {
        return true;
      }
    }
    return false;
  }

  private static boolean any(Glob[] globs, String text) {
    for (Glob glob : globs) {
      if (glob.matches(text)) {
        return true;
      }
    }
    return false;
  }
}
