package io.seawall.client.socket;

import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What answers the JVM's look-ups. Only the JDK's own may be asked from a thread of ours: another
 * may read the caller's thread-locals, or need a lock or a class that the caller holds.
 */
final class JvmResolver {
  private static final int FIRST_WITH_PROVIDERS = 18;

  private JvmResolver() {}

  static boolean isTheJdks() {
    try {
      Object installed = installed();
      if (installed instanceof List) {
        for (Object each : (List<?>) installed) {
          if (!isOfTheJdk(each)) {
            return false;
          }
        }
        return true;
      }
      return installed != null && isOfTheJdk(installed);
    } catch (ReflectiveOperationException unknown) {
      return false;
    }
  }

  /** Null while a provider is being loaded, which may itself look up names. */
  private static @Nullable Object installed() throws ReflectiveOperationException {
    if (JdkInternals.VERSION < FIRST_WITH_PROVIDERS) {
      String name = JdkInternals.VERSION == 8 ? "nameServices" : "nameService";
      return JdkInternals.field(InetAddress.class, name).get(null);
    }
    Field resolver = JdkInternals.field(InetAddress.class, "resolver");
    if (resolver.get(null) == null) {
      // The JVM's first look-up chooses it for good, from its thread's context class loader.
      JdkInternals.method(InetAddress.class, "resolver").invoke(null);
    }
    return resolver.get(null);
  }

  private static boolean isOfTheJdk(Object resolver) {
    return OwnClasses.isJdk(Privileged.loaderOf(resolver.getClass()));
  }
}
