package io.seawall.command.suggest;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a limit on a socket's waits might cut a long poll, which looks just like a hang. */
final class SocketDoubts {
  /** FTP, SMTP, POP3, LDAP and Active Directory's catalogue: no request there waits for news. */
  private static final List<String> PORTS_WITHOUT_POLLS =
      Arrays.asList("21", "25", "465", "587", "110", "995", "389", "636", "3268", "3269");

  private static final String ADVICE = " If its client never polls, remove the mode.";

  private SocketDoubts() {}

  /** Null if the reports leave none. */
  static @Nullable String about(Evidence evidence) {
    // Without a port, no answer is timed.
    if (evidence.lacksAPort()
        || evidence.hosts.stream().allMatch(SocketDoubts::hasPortWithoutPolls)) {
      return null;
    }
    if (evidence.readsAtLength() || evidence.latency.max() >= TimeoutChoice.LONG_MICROS) {
      return "Some waits took over 5s, and may be long polls, which a timeout would cut." + ADVICE;
    }
    if (evidence.latency.count() == 0) {
      return "No answer was waited for. If its client does not block on the socket, or reads in the background, only 'call' can time it; scan prints the pattern.";
    }
    return evidence.latency.count() < TimeoutChoice.ENOUGH_CALLS
        ? "Too few answers were seen to rule out long polls, which a timeout would cut." + ADVICE
        : null;
  }

  private static boolean hasPortWithoutPolls(String host) {
    return PORTS_WITHOUT_POLLS.contains(host.substring(host.lastIndexOf(':') + 1));
  }
}
