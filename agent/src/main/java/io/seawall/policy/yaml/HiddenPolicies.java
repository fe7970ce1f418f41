package io.seawall.policy.yaml;

import io.seawall.policy.destination.Protocol;
import io.seawall.policy.match.Match;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** Finds the policies whose every call an earlier one matches. */
final class HiddenPolicies {
  /** The work is quadratic and is done at start-up. Past this only equal matches are found. */
  private static final int MOST_COMPARISONS = 20_000;

  private final Map<CanonicalText, Node> byText = new HashMap<>();
  private final Map<Match, Node> earlier = new LinkedHashMap<>();
  private @Nullable Node withNoMatch;
  private long comparisons;

  /** Takes the policies in order, and returns the earlier one that hides this one, if any. */
  @Nullable Node hiderOf(Setting written, Match match, Node at) {
    CanonicalText text = CanonicalText.of(written);
    Node hider = byText.get(text);
    // A policy with no match leaves the protocols that must be named to later policies.
    if (Protocol.named(Collections.<String>emptyList()).containsAll(match.protocols)) {
      hider = withNoMatch != null ? withNoMatch : hider;
    }
    hider = hider != null ? hider : wider(match);
    if (hider == null) {
      byText.put(text, at);
      withNoMatch = text.hasKeys() ? withNoMatch : at;
      Setting ports = written.find("port");
      if (ports == null || ports.values.isEmpty()) {
        earlier.put(match, at);
      }
    }
    return hider;
  }

  private @Nullable Node wider(Match match) {
    for (Map.Entry<Match, Node> other : earlier.entrySet()) {
      comparisons += (long) other.getKey().size() * match.size();
      if (comparisons > MOST_COMPARISONS) {
        return null;
      }
      if (other.getKey().coversAllOf(match)) {
        return other.getValue();
      }
    }
    return null;
  }
}
