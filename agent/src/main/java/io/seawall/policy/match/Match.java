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
    ANY = new Match(any, any, Protocol.all(), any, any, any, any);
  }

  private final String[] hosts;
  private final String[] classes;
  private final String[] paths;
  private final Glob pathKind;
  private final String[] methods;
  private final String[] databases;

  public final List<CallPattern> calls;

  /** Those whose calls can match. For example, a {@code path} rules out JDBC. */
  public final List<Protocol> protocols;

  /** Takes values in their canonical spelling. An empty list sets no condition. */
  public Match(
      List<String> hosts,
      List<String> classes,
      List<Protocol> named,
      List<String> paths,
      List<String> methods,
      List<String> databases,
      List<String> calls) {
    List<CallPattern> patterns = new ArrayList<>(calls.size());
    for (String call : calls) {
      patterns.add(new CallPattern(call));
    }
    this.calls =
        calls.isEmpty()
            ? Collections.<CallPattern>emptyList()
            : Collections.unmodifiableList(patterns);
    this.hosts = hosts.toArray(new String[0]);
    this.classes = classes.toArray(new String[0]);
    this.paths = paths.toArray(new String[0]);
    pathKind = Glob.PATH;
    this.databases = databases.toArray(new String[0]);
    this.methods = methods.toArray(new String[0]);
    List<Protocol> possible = hosts.isEmpty() ? named : Protocol.having("host", named);
    possible = classes.isEmpty() ? possible : Protocol.having("class", possible);
    possible = paths.isEmpty() ? possible : Protocol.having("path", possible);
    possible = methods.isEmpty() ? possible : Protocol.having("method", possible);
    possible = databases.isEmpty() ? possible : Protocol.having("database", possible);
    possible = calls.isEmpty() ? possible : Protocol.having("call", possible);
    this.protocols = Collections.unmodifiableList(possible);
  }

  private Match(Match other, Glob pathKind) {
    hosts = other.hosts;
    classes = other.classes;
    paths = other.paths;
    this.pathKind = pathKind;
    methods = other.methods;
    databases = other.databases;
    calls = other.calls;
    protocols = other.protocols;
  }

  /** The same, as if no path were written with a trailing slash. */
  public Match withoutTrailingSlashes() {
    return new Match(this, Glob.TIDY_PATH);
  }

  /** Tests {@code protocol}, {@code host}, {@code database} and the class in {@code call}. */
  public boolean coversDestination(Destination destination) {
    String database = destination.database;
    return protocols.contains(destination.protocol)
        && (databases.length == 0 || (database != null && any(Glob.NAME, databases, database)))
        && (hosts.length == 0 || coversAnyOf(destination.addresses))
        && (calls.isEmpty() || coversType(destination.scheme));
  }

  /** Whether a {@code host} that covers the destination names its port too. */
  public boolean namesPortOf(Destination destination) {
    for (String host : hosts) {
      for (Address address : destination.addresses) {
        if (HostPattern.hasPort(host) && HostPattern.covers(host, address)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether it has a {@code path}, a {@code method} or a {@code call}. */
  public boolean namesRequests() {
    return paths.length > 0 || methods.length > 0 || !calls.isEmpty();
  }

  /**
   * Tests {@code method}, {@code path} and {@code call}. The path has no query; an empty one is
   * {@code /}.
   */
  public boolean coversRequest(String method, String path) {
    return (methods.length == 0 || coversMethod(method))
        && (paths.length == 0 || any(pathKind, paths, path.isEmpty() ? "/" : path))
        && (calls.isEmpty() || coversCall(path));
  }

  /** Whether one of its paths is this very one, and has no wildcard. */
  public boolean spellsOut(String path) {
    for (String listed : paths) {
      if (listed.equals(path)) {
        return path.indexOf('*') < 0;
      }
    }
    return false;
  }

  /** Whether it has paths, and {@link #spellsOut} holds for them all. */
  public boolean spellsOutAllPaths() {
    for (String path : paths) {
      if (path.indexOf('*') >= 0) {
        return false;
      }
    }
    return paths.length > 0;
  }

  /** Every path that it covers begins with one of these. */
  public List<String> pathStarts() {
    List<String> starts = new ArrayList<>();
    for (String path : paths) {
      starts.add(pathKind.literalStart(path));
    }
    return starts.isEmpty() ? Collections.singletonList("") : starts;
  }

  public List<String> classes() {
    return Collections.unmodifiableList(Arrays.asList(classes));
  }

  public boolean namesClasses() {
    return classes.length > 0;
  }

  /** Tests one calling class, such as {@code com.acme.Billing$1}. */
  public boolean coversClass(String binaryName) {
    return classes.length == 0 || any(Glob.CLASS, classes, binaryName);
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
    if (databases.length > 0 && (database == null || !any(Glob.NAME, databases, database))) {
      return "database";
    }
    if (methods.length > 0 && !coversMethod(method)) {
      return "method";
    }
    if (!coversRequest(method, path)) {
      return calls.isEmpty() ? "path" : "call";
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
    for (String theirs : other.hosts) {
      boolean covered = hosts.length == 0;
      for (String host : hosts) {
        covered |= HostPattern.coversAllOf(host, theirs);
      }
      if (!covered) {
        return false;
      }
    }
    for (CallPattern theirs : other.calls) {
      boolean covered = false;
      for (CallPattern call : calls) {
        covered |= call.coversAllOf(theirs);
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
        && coverAllOf(Glob.CLASS, classes, other.classes)
        && coverAllOf(pathKind, paths, other.paths)
        && coverAllOf(Glob.NAME, databases, other.databases);
  }

  /** What comparing it costs: the number of its patterns, and one more. */
  public int size() {
    return 1 + hosts.length + classes.length + paths.length + databases.length + calls.size();
  }

  private static boolean coverAllOf(Glob kind, String[] ours, String[] theirs) {
    for (String other : theirs) {
      boolean covered = ours.length == 0;
      for (String pattern : ours) {
        covered |= kind.matchesAllOf(pattern, other);
      }
      if (!covered) {
        return false;
      }
    }
    return ours.length == 0 || theirs.length > 0;
  }

  private boolean coversAnyOf(List<Address> addresses) {
    for (String host : hosts) {
      for (int i = 0; i < addresses.size(); i++) {
        if (HostPattern.covers(host, addresses.get(i))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean coversType(String binaryName) {
    for (CallPattern call : calls) {
      if (call.coversType(binaryName)) {
        return true;
      }
    }
    return false;
  }

  private boolean coversCall(String path) {
    for (CallPattern call : calls) {
      if (call.covers(path)) {
        return true;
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

  private static boolean any(Glob kind, String[] patterns, String text) {
    for (String pattern : patterns) {
      if (kind.matches(pattern, text)) {
        return true;
      }
    }
    return false;
  }
}
