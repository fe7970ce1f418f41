package io.seawall.client.apache;

import io.seawall.client.Causes;
import io.seawall.client.WeakIdentityMap;
import java.net.SocketException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells when the application has closed a call's connection, as by closing the client. */
public final class LocalCloses {
  /** Only a local close gives this message, and the JDK has no exception type for it. */
  private static final Pattern CLOSED_HERE = Pattern.compile("Socket (is )?closed");

  private static final WeakIdentityMap<Object, Boolean> CLOSED_POOLS = new WeakIdentityMap<>();

  private LocalCloses() {}

  /** An orderly shutdown ends a read just as a server that hangs up does. */
  public static void poolShutsDown(Object pool) {
    CLOSED_POOLS.put(pool, true);
  }

  static boolean explain(Throwable failure, @Nullable Object pool) {
    return (pool != null && CLOSED_POOLS.get(pool) != null)
        || Causes.of(failure).stream().anyMatch(LocalCloses::isFromAClosedSocket);
  }

  private static boolean isFromAClosedSocket(Throwable failure) {
    return failure instanceof SocketException
        && CLOSED_HERE.matcher(String.valueOf(failure.getMessage())).lookingAt();
  }
}
