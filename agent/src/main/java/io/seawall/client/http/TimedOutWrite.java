package io.seawall.client.http;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Problem;
import io.seawall.policy.settings.RetrySettings;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An unsafe request that we timed out, and that may have arrived. */
public final class TimedOutWrite {
  /** One of which nothing is known but that it must not be sent again. */
  static final TimedOutWrite UNREPEATABLE = new TimedOutWrite();

  private final @Nullable Problem timeout;
  private final @Nullable String keyHeader;
  private final @Nullable String key;
  private final @Nullable String awsAttempt;

  private TimedOutWrite() {
    timeout = null;
    keyHeader = null;
    key = null;
    awsAttempt = null;
  }

  TimedOutWrite(HttpCall<?> call, Problem timeout) {
    RetrySettings retry = call.guard.policy.retry;
    this.timeout = timeout;
    keyHeader = retry == null ? null : retry.idempotencyHeader;
    key = call.idempotencyKey();
    awsAttempt = awsAttemptOf(call);
  }

  public Problem timeout() {
    return requireNonNull(timeout);
  }

  public boolean hasIdempotencyKey() {
    return key != null;
  }

  /** A key that is made anew for each sending lets the server recognise nothing. */
  public boolean isRecognisableBy(Function<String, @Nullable String> headersOfResend) {
    return key != null && keyHeader != null && key.equals(headersOfResend.apply(keyHeader));
  }

  /**
   * Whether the later request has another attempt number, as the SDK's resend does. A gateway that
   * copies its caller's headers onto other requests leaves the number as it is.
   */
  boolean precedesAwsAttempt(HttpCall<?> later) {
    return !Objects.equals(awsAttempt, awsAttemptOf(later));
  }

  /** The SDKs count their attempts in one of these, depending on the version. */
  private static @Nullable String awsAttemptOf(HttpCall<?> call) {
    String attempt = call.header("amz-sdk-request");
    return attempt != null ? attempt : call.header("amz-sdk-retry");
  }
}
