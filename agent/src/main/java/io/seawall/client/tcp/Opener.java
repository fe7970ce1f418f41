package io.seawall.client.tcp;

import io.seawall.call.ThreadContext;
import io.seawall.client.Clients;
import io.seawall.instrument.hook.Client;
import io.seawall.jvm.Callers;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;
import java.net.Socket;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who connects a socket: the innermost class on the stack that does more than make sockets. */
enum Opener {
  /** An HTTP or gRPC client, or a JDBC driver. */
  ADAPTER,
  JEDIS,
  LDAP,

  /** Its monitors wait for long on purpose, and most errors make it clear its whole pool. */
  MONGODB,
  OTHER;

  private static final String[] HTTP_PACKAGES = {
    "sun.net.www.http.", "sun.net.www.protocol.http", "org.apache.http.", "org.apache.hc."
  };

  private static final ClassValue<Optional<Opener>> BY_CLASS =
      new ClassValue<Optional<Opener>>() {
        @Override
        protected Optional<Opener> computeValue(Class<?> type) {
          return Optional.ofNullable(of(type));
        }
      };

  static Opener onThisThread(ThreadContext context) {
    if (context.dialer() != null) {
      return ADAPTER;
    }
    Opener innermost = onThisStack();
    // Any driver's login has a scope, also on the threads that it starts. Jedis has one with no
    // policy too, for the report.
    return context.sockets() != null && innermost != JEDIS ? ADAPTER : innermost;
  }

  private static Opener onThisStack() {
    for (Class<?> caller : Callers.onThisThread()) {
      Optional<Opener> opener = BY_CLASS.get(caller);
      if (opener.isPresent()) {
        return opener.get();
      }
    }
    return OTHER;
  }

  /** Null if it only works for its caller. */
  private static @Nullable Opener of(Class<?> type) {
    String name = type.getName();
    if (name.startsWith("redis.clients.")) {
      return JEDIS;
    }
    if (name.startsWith("com.sun.jndi.ldap.")) {
      return LDAP;
    }
    if (name.startsWith("com.mongodb.")) {
      return MONGODB;
    }
    if (hasAnAdapter(name)) {
      return ADAPTER;
    }
    ClassLoader loader = Privileged.loaderOf(type);
    boolean isOurs = loader == OwnClasses.LOADER || name.startsWith("io.seawall.instrument.");
    return isOurs
            || name.startsWith("sun.reflect.")
            || name.startsWith("jdk.internal.")
            || OwnClasses.isJdk(loader)
            || makesSockets(type)
        ? null
        : OTHER;
  }

  private static boolean hasAnAdapter(String className) {
    for (String prefix : HTTP_PACKAGES) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    for (Client client : Clients.ALL) {
      for (String name : client.packages()) {
        if (className.startsWith(name + ".")) {
          return true;
        }
      }
    }
    return false;
  }

  /** Applications give their clients factories of their own, most often to trust a certificate. */
  private static boolean makesSockets(@Nullable Class<?> type) {
    if (type == null) {
      return false;
    }
    if (type == Socket.class || type.getName().contains("SocketFactory")) {
      return true;
    }
    for (Class<?> implemented : type.getInterfaces()) {
      if (makesSockets(implemented)) {
        return true;
      }
    }
    return makesSockets(type.getSuperclass());
  }
}
