package io.seawall.client.tcp;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.guard.Guard;
import io.seawall.guard.TimeoutKind;
import io.seawall.policy.settings.TimeoutSettings;

/** What a guard's policy, enforced or observed, means for each wait on a socket. */
final class Limits {
  final Guard guard;

  /** Whether the policy names the port. Otherwise it judges only connects and handshakes. */
  final boolean judgesAnswers;

  final long connectNanos;
  final TimeoutKind connectKind;

  /** For an answer, and for a blocked write. */
  final long answerNanos;

  final TimeoutKind answerKind;

  /** For any read or write, in the background too. */
  final long idleNanos;

  Limits(Guard guard) {
    this.guard = guard;
    TimeoutSettings timeout = guard.written.timeout;
    judgesAnswers = guard.written.match.namesPortOf(guard.destination);
    answerNanos = judgesAnswers ? timeout.oneAttemptNanos : NONE;
    answerKind = TimeoutKind.ofOneAttempt(timeout);
    idleNanos = judgesAnswers ? timeout.idleNanos : NONE;
    connectNanos =
        Math.min(timeout.connectNanos, Math.min(timeout.oneAttemptNanos, timeout.idleNanos));
    connectKind =
        connectNanos == timeout.connectNanos
            ? TimeoutKind.CONNECT
            : connectNanos == timeout.oneAttemptNanos ? answerKind : TimeoutKind.IDLE;
  }
}
