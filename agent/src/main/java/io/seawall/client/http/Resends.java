package io.seawall.client.http;

import io.seawall.client.Causes;
import io.seawall.client.WeakIdentityMap;
import io.seawall.guard.Problem;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps frameworks from answering our timeout by sending an unsafe request again. Without the agent
 * there would have been no timeout, and so no second request.
 */
public final class Resends {
  /** Both AWS SDKs give each call a new value, and keep it on that call's retries. */
  private static final String AWS_CALL_ID = "amz-sdk-invocation-id";

  private static final int MOST_AWS_CALLS = 10_000;

  /** By identity, since the exceptions' types are the clients' own. */
  private static final WeakIdentityMap<Throwable, TimedOutWrite> BY_FAILURE =
      new WeakIdentityMap<>();

  private static final Map<String, TimedOutWrite> AWS_CALLS = new LinkedHashMap<>();

  private static volatile boolean anyTimedOut;

  private Resends() {}

  /** False in a JVM where no write has ever timed out, which spares its calls the look-ups. */
  public static boolean needWatching() {
    return anyTimedOut;
  }

  /** The write that this thread's latest blocking call made, if we timed it out. Once only. */
  public static @Nullable TimedOutWrite takeLatest() {
    HttpThread thread = HttpThread.current();
    TimedOutWrite latest = thread.timedOutWrite;
    thread.timedOutWrite = null;
    return latest;
  }

  /** The write whose timeout this failure stems from. */
  public static @Nullable TimedOutWrite behind(Throwable failure) {
    for (Throwable cause : Causes.of(failure)) {
      TimedOutWrite write = BY_FAILURE.get(cause);
      if (write != null) {
        return write;
      }
    }
    return null;
  }

  /** No framework may answer this failure by sending the request again, whatever key it has. */
  public static <T extends Throwable> T forbidAfter(T failure) {
    anyTimedOut = true;
    BY_FAILURE.put(failure, TimedOutWrite.UNREPEATABLE);
    return failure;
  }

  /** For a client that is given {@code shown}, which does not have our timeout as a cause. */
  public static Throwable inPlaceOf(Throwable timeout, Throwable shown) {
    TimedOutWrite write = behind(timeout);
    if (write != null) {
      BY_FAILURE.put(shown, write);
    }
    return shown;
  }

  /** We have timed out an unsafe request that may have arrived. */
  static void timedOut(HttpCall<?> call, Problem timeout, Throwable exception) {
    if (call.hasListedMethod()) {
      return;
    }
    anyTimedOut = true;
    TimedOutWrite write = new TimedOutWrite(call, timeout);
    BY_FAILURE.put(exception, write);
    if (call.blocksThisThread()) {
      HttpThread.current().timedOutWrite = write;
    }
    String id = awsCall(call);
    if (id != null) {
      synchronized (AWS_CALLS) {
        AWS_CALLS.put(id, write);
        if (AWS_CALLS.size() > MOST_AWS_CALLS) {
          AWS_CALLS.remove(AWS_CALLS.keySet().iterator().next());
        }
      }
    }
  }

  /** The timeout of the request that this one would double, if it is an AWS SDK's resend. */
  static @Nullable Problem timeoutRepeatedBy(HttpCall<?> call) {
    if (!anyTimedOut) {
      return null;
    }
    takeLatest();
    String id = awsCall(call);
    if (id == null) {
      return null;
    }
    TimedOutWrite earlier;
    synchronized (AWS_CALLS) {
      earlier = AWS_CALLS.get(id);
    }
    return earlier != null
            && earlier.precedesAwsAttempt(call)
            && !earlier.isRecognisableBy(call::header)
        ? earlier.timeout()
        : null;
  }

  /**
   * Identifies an SDK call. The id alone would not do, since a gateway may copy its caller's
   * headers onto other requests.
   */
  private static @Nullable String awsCall(HttpCall<?> call) {
    String id = call.header(AWS_CALL_ID);
    return id == null
        ? null
        : String.join(" ", id, call.method(), call.guard.destination.toString(), call.path());
  }
}
