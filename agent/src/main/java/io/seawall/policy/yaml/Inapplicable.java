package io.seawall.policy.yaml;

import io.seawall.jvm.log.Text;
import io.seawall.policy.Mode;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.match.Match;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shows, in a policy's text, the sections that do nothing for a protocol that the policy names. */
final class Inapplicable {
  private Inapplicable() {}

  static boolean inheritsIdleOnSockets(Setting policy, Setting own, Match match) {
    Setting written = own.find("timeout");
    return !onSockets(match).isEmpty()
        && policy.isOn("timeout")
        && policy.get("timeout").has("idle")
        && (written == null || !written.has("idle"));
  }

  static Setting withoutIdleIfUnused(Setting policy, Match match) {
    Setting timeout = policy.get("timeout");
    return onSockets(match).size() < match.protocols.size()
        ? policy
        : ImpliedValues.with(policy, ImpliedValues.with(timeout, off(timeout.get("idle"))));
  }

  private static List<Protocol> onSockets(Match match) {
    return Protocol.having(Protocol.TIMED_BY_WAITS, match.protocols);
  }

  static CanonicalText textOf(
      Setting policy, Mode mode, Match match, boolean inheritsRetry, boolean inheritsIdle) {
    Setting shown = policy;
    Map<String, String> remarks =
        inheritsIdle
            ? Collections.singletonMap(
                "timeout",
                "  # An inherited idle is not for " + onSockets(match).get(0).title + ".")
            : Collections.<String, String>emptyMap();
    for (Key key : Keys.DEFAULTS.children) {
      Setting section = policy.find(key.name);
      if (section == null
          || key.kind == Kind.MODE
          || !(key.isLeaf() ? policy.has(key.name) : section.on)) {
        continue;
      }
      boolean unasked = inheritsRetry && key.name.equals("retry");
      List<String> titles = new ArrayList<>(0);
      for (Protocol protocol : match.protocols) {
        if (!protocol.coveredByDefault
            && (!protocol.has(key.name) || (unasked && protocol.has(Protocol.OWN_RETRY_ONLY)))) {
          titles.add(protocol.title);
        }
      }
      if (titles.isEmpty()) {
        continue;
      }
      boolean forNone = titles.size() == match.protocols.size();
      // What check prints may be used as a file, in which the section would be the policy's own.
      shown = forNone ? ImpliedValues.with(shown, off(section)) : shown;
      remarks = new HashMap<>(remarks);
      String subject = forNone || unasked ? "An inherited " + key.name : "This";
      remarks.put(key.name, "  # " + subject + " is not for " + Text.oneOf(titles) + ".");
    }
    return CanonicalText.policy(shown, mode, remarks);
  }

  private static Setting off(Setting section) {
    return section.key.isLeaf()
        ? Setting.leaf(section.key, section.node, Collections.<String>emptyList())
        : Setting.branch(section.key, section.node, false, Collections.<String, Setting>emptyMap());
  }
}
