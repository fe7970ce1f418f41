package io.seawall.client.socket;

import io.seawall.jvm.JdkInternals;
import java.lang.reflect.Field;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The JDK's cached answers that outlast their time. The first caller after that refreshes one. */
final class StaleAnswers {
  private static volatile @Nullable Field refreshTime;

  private StaleAnswers() {}

  static boolean wouldAskAgain(Object cached) throws ReflectiveOperationException {
    Field due = refreshTime;
    if (due == null) {
      due = JdkInternals.field(cached.getClass(), "refreshTime");
      refreshTime = due;
    }
    if (due.getLong(cached) - System.nanoTime() >= 0) {
      return false;
    }
    ReentrantLock refreshing = (ReentrantLock) read(cached, "lookupLock");
    return refreshing != null && !refreshing.isLocked();
  }

  static @Nullable Object addressesOf(Object cached) throws ReflectiveOperationException {
    return read(cached, "inetAddresses");
  }

  private static @Nullable Object read(Object cached, String field)
      throws ReflectiveOperationException {
    return JdkInternals.inheritedField(cached.getClass(), field).get(cached);
  }
}
