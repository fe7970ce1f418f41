package io.seawall.guard.route;

import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the inbound policies of one request. It gets the first policy that matches its path as
 * written. A server may send another spelling to the same handler, such as {@code /orders/} or
 * {@code //orders} for {@code /orders}, so the request must also pass the first limit on each path
 * that it may stand for. An exemption holds only for the path as written: one for {@code
 * /health/**} does not exempt {@code /health/../orders}.
 */
final class InboundRouteChoice {
  private final InboundRoute[] inboundRoutes;
  private final String method;
  private final String path;
  private final int port;

  /** The position of the first policy that matches the path as written, or one past the last. */
  private final int own;

  private final boolean exempt;

  private final List<InboundRoute> chosen = new ArrayList<>(2);

  private InboundRouteChoice(InboundRoute[] inboundRoutes, RoutableRequest request) {
    this.inboundRoutes = inboundRoutes;
    method = request.method();
    path = request.path();
    port = request.port();
    own = firstAsWritten();
    exempt = own < inboundRoutes.length && isOff(own);
  }

  /** The limits to pass, or else the one policy that exempts the request, or nothing. */
  static List<InboundRoute> of(InboundRoute[] inboundRoutes, RoutableRequest request) {
    return new InboundRouteChoice(inboundRoutes, request).choose(request);
  }

  private List<InboundRoute> choose(RoutableRequest request) {
    addLimits(method, request);
    // A HEAD runs the handler of a GET, unless the file gives HEAD a policy of its own.
    if (method.equalsIgnoreCase("HEAD")
        && (own == inboundRoutes.length || inboundRoutes[own].policy.covers("GET", path, port))) {
      addLimits("GET", request);
    }
    if (!exempt || chosen.isEmpty()) {
      add(own);
    }
    return chosen;
  }

  private void addLimits(String as, RoutableRequest request) {
    // A limit after an exemption does not undo it.
    int end = exempt ? own : inboundRoutes.length;
    add(firstLimitOn(as, Spellings.resolved(path), end));
    String raw = request.rawPath();
    if (raw.contains("/.") || raw.indexOf('%') >= 0) {
      String literal = Spellings.unresolved(raw);
      add(firstLimitOn(as, literal, literal.contains("/..") ? inboundRoutes.length : end));
    }
    String prefix = request.prefix();
    if (prefix != null && !prefix.equals("/")) {
      addLimitsOnContext(as, Spellings.resolved(prefix));
    }
  }

  /** A limit is on the context if it covers its path, or all that lies directly below it. */
  private void addLimitsOnContext(String as, String context) {
    int onPath = firstLimitOn(as, context, inboundRoutes.length);
    if (onPath < inboundRoutes.length && !overrules(onPath, as, context, context)) {
      add(onPath);
    }
    int below = firstLimitOn(as, context + "/", inboundRoutes.length);
    if (below < inboundRoutes.length
        && !inboundRoutes[below].policy.coversTidy(as, context, port)
        && !overrules(below, as, context, context + "/")) {
      add(below);
    }
  }

  /** Whether the request's own policy takes the place of a limit on its context. */
  private boolean overrules(int limit, String as, String context, String limited) {
    if (own == inboundRoutes.length) {
      return false;
    }
    InboundPolicy policy = inboundRoutes[own].policy;
    if (policy.covers(method, limited, port)) {
      return exempt && own < limit;
    }
    if (policy.singlesOut(path, context)) {
      return exempt || own < limit;
    }
    // A suffix such as .css is the client's to choose, so it wins only as the first match.
    return own < limit && inboundRoutes[limit].policy.covers(as, path, port);
  }

  private int firstAsWritten() {
    int at = 0;
    while (at < inboundRoutes.length && !matchesAsWritten(at)) {
      at++;
    }
    return at;
  }

  private boolean matchesAsWritten(int at) {
    InboundPolicy policy = inboundRoutes[at].policy;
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
      if (!isOff(at) && inboundRoutes[at].policy.coversTidy(as, tidyPath, port)) {
        return at;
      }
    }
    return inboundRoutes.length;
  }

  private boolean isOff(int at) {
    return inboundRoutes[at].policy.limits.mode == Mode.OFF;
  }

  private void add(int at) {
    if (at < inboundRoutes.length && !chosen.contains(inboundRoutes[at])) {
      chosen.add(inboundRoutes[at]);
    }
  }
}
