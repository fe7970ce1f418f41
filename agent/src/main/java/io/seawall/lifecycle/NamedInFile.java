package io.seawall.lifecycle;

import io.seawall.instrument.weave.OtherClient;
import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.match.CallPattern;
import java.util.Collections;
import java.util.function.Predicate;

/** Which protocols and well-known clients have a policy that is not off, in the file in force. */
final class NamedInFile implements Predicate<OtherClient> {
  private volatile PolicyFile file;

  NamedInFile(PolicyFile first) {
    file = first;
  }

  void replace(PolicyFile next) {
    file = next;
  }

  boolean has(Protocol protocol) {
    for (Policy policy : file.policies) {
      if (policy.mode != Mode.OFF && policy.match.protocols.contains(protocol)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean test(OtherClient client) {
    for (String pattern : client.patterns) {
      if (hasMethodOf(pattern.substring(0, pattern.indexOf('#')))) {
        return true;
      }
    }
    Protocol protocol = Protocol.named(Collections.singletonList(client.protocol)).get(0);
    return protocol != Protocol.CALL && has(protocol);
  }

  private boolean hasMethodOf(String type) {
    for (Policy policy : file.policies) {
      for (CallPattern call : policy.match.calls) {
        if (policy.mode != Mode.OFF && call.coversType(type)) {
          return true;
        }
      }
    }
    return false;
  }
}
