package io.seawall.guard.route;

import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the inbound policies of one request. It gets the first that matches it as it is spelt.
 * Which handler another spelling reaches is not known here, so it must also pass the first limit on
 * each thing that it may stand for. No spelling but its own makes it exempt.
 */
final class EntranceChoice {
  private final Entrance[] entrances;
  private final String method;
  private final String path;
  private final int port;

  /** The position of the first that matches as spelt, or one past the last. */
  private final int own;

  private final boolean exempt;

  private final List<Entrance> chosen = new ArrayList<>(2);

  private EntranceChoice(Entrance[] entrances, Arrival request) {
    this.entrances = entrances;
    method = request.method();
    path = request.path();
    port = request.port();
    own = firstAsSpelt();
    exempt = own < entrances.length && isOff(own);
  }

  /** Limits, or else one exemption, or nothing. */
  static List<Entrance> of(Entrance[] entrances, Arrival request) {
    return new EntranceChoice(entrances, request).choose(request);
  }

  private List<Entrance> choose(Arrival request) {
    addLimits(method, request);
    // A HEAD runs the handler of a GET, unless the file gives HEAD a policy of its own.
    if (method.equalsIgnoreCase("HEAD")
        && (own == entrances.length || entrances[own].policy.covers("GET", path, port))) {
      addLimits("GET", request);
    }
    if (!exempt || chosen.isEmpty()) {
      add(own);
    }
    return chosen;
  }

  private void addLimits(String as, Arrival request) {
    // A limit after an exemption does not undo it.
    int end = exempt ? own : entrances.length;
    add(firstLimitOn(as, Spellings.resolved(path), end));
    String raw = request.rawPath();
    if (raw.contains("/.") || raw.indexOf('%') >= 0) {
      String literal = Spellings.unresolved(raw);
      add(firstLimitOn(as, literal, literal.contains("/..") ? entrances.length : end));
    }
    String prefix = request.prefix();
    if (prefix != null && !prefix.equals("/")) {
      addLimitsOnContext(as, Spellings.resolved(prefix));
    }
  }

  /** A limit is on the context if it covers its path, or all that lies directly below it. */
  private void addLimitsOnContext(String as, String context) {
    int onPath = firstLimitOn(as, context, entrances.length);
    if (onPath < entrances.length && !overrules(onPath, as, context, context)) {
      add(onPath);
    }
    int below = firstLimitOn(as, context + "/", entrances.length);
    if (below < entrances.length
        && !entrances[below].policy.coversTidy(as, context, port)
        && !overrules(below, as, context, context + "/")) {
      add(below);
    }
  }

  /** Whether the request's own policy takes the place of a limit on its context. */
  private boolean overrules(int limit, String as, String context, String limited) {
    if (own == entrances.length) {
      return false;
    }
    InboundPolicy policy = entrances[own].policy;
    if (policy.covers(method, limited, port)) {
      return exempt && own < limit;
    }
    if (policy.singlesOut(path, context)) {
      return exempt || own < limit;
    }
    // A suffix such as .css is the client's to choose, so it wins only as the first match.
    return own < limit && entrances[limit].policy.covers(as, path, port);
  }

  private int firstAsSpelt() {
    int at = 0;
    while (at < entrances.length && !matchesAsSpelt(at)) {
      at++;
    }
    return at;
  }

  private boolean matchesAsSpelt(int at) {
    InboundPolicy policy = entrances[at].policy;
    if (!policy.covers(method, path, port)) {
      return false;
    }
    // Some servers leave these in, and neither /health/../orders nor /orders;a.css may be exempt.
    return !isOff(at)
        || (!path.contains("/..")
            && (path.indexOf(';') < 0
                || policy.coversTidy(method, Spellings.resolved(path), port)));
  }

  private int firstLimitOn(String as, String tidyPath, int end) {
    for (int at = 0; at < end; at++) {
      if (!isOff(at) && entrances[at].policy.coversTidy(as, tidyPath, port)) {
        return at;
      }
    }
    return entrances.length;
  }

  private boolean isOff(int at) {
    return entrances[at].policy.limits.mode == Mode.OFF;
  }

  private void add(int at) {
    if (at < entrances.length && !chosen.contains(entrances[at])) {
      chosen.add(entrances[at]);
    }
  }
}
