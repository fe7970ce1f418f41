package io.seawall.command.suggest;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.policy.Durations;
import io.seawall.policy.destination.Protocol;

/** The keys of a policy that ends hangs and nothing else, for calls of which little is known. */
final class HangLimits {
  /** A look-up that lost a packet is repeated only after 5 s. */
  private static final long CONNECT_SECONDS = 15;

  private static final long IDLE_SECONDS = 60;

  /**
   * For a statement, which shows no progress, and for a stream or a long poll, which may have
   * nothing to say. It is also what SMTP gives a server to accept a message.
   */
  private static final long LONG_SILENCE_SECONDS = 600;

  private static final int MARGIN = 3;

  private HangLimits() {}

  /** Its limits are well above the slowest call that was seen. */
  static String keys(
      Protocol protocol, long slowestMicros, boolean hasStreams, boolean hasLongReads) {
    boolean statements = protocol.has("retry.statements");
    boolean mayPoll = protocol.has(Protocol.CALLS_LOOK_ALIKE) || protocol.has("call");
    boolean seesOnlyWaits = protocol.has(Protocol.TIMED_BY_WAITS);
    long least =
        statements || mayPoll || seesOnlyWaits || hasStreams ? LONG_SILENCE_SECONDS : IDLE_SECONDS;
    String silence = seconds(Math.max(least, MARGIN * (MICROSECONDS.toSeconds(slowestMicros) + 1)));
    // On a socket, idle would cut a background reader.
    String timeout =
        protocol.has("timeout.connect")
            ? "{connect: "
                + seconds(CONNECT_SECONDS)
                + (statements || seesOnlyWaits ? ", attempt: " + silence : "")
                + (seesOnlyWaits ? "" : ", idle: " + silence)
                + "}"
            : silence;
    // Polls that run into the application's deadline look like a hang to a breaker.
    return line(protocol, "timeout", timeout)
        + line(protocol, "bulkhead", "auto")
        + (mayPoll && hasLongReads ? "" : line(protocol, "breaker", "on"));
  }

  private static String line(Protocol protocol, String key, String value) {
    return protocol.has(key) ? "    " + key + ": " + value + "\n" : "";
  }

  private static String seconds(long seconds) {
    return Durations.format(SECONDS.toNanos(seconds));
  }
}
