package io.seawall.jvm;

import io.seawall.jvm.log.Log;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.AllPermission;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Whether a security manager lets the agent work. An application may install one at any time. If
 * that gives the agent's jar less than all permissions, the agent only passes calls on.
 */
public final class Grant {
  private static final Set<Thread> ASKING = ConcurrentHashMap.newKeySet();

  // Each names the manager that gave its answer, so no thread can read one that is yet to come.
  private static volatile @Nullable SecurityManager granting;
  private static volatile @Nullable SecurityManager withholding;

  private Grant() {}

  /** The log says so the first time that it is. */
  public static boolean isWithheld() {
    SecurityManager manager = System.getSecurityManager();
    if (manager == null || manager == granting) {
      return false;
    }
    return manager == withholding || !ask(manager);
  }

  /** Takes no lock, since the manager may wait for another thread that makes a hooked call. */
  private static boolean ask(SecurityManager manager) {
    if (!ASKING.add(Thread.currentThread())) {
      // The manager makes a hooked call to find its answer.
      return false;
    }
    try {
      if (grantsAll(manager)) {
        granting = manager;
        return true;
      }
      Log.unprotected(
          "the application runs unprotected, since the security manager does not grant"
              + " java.security.AllPermission to the agent's jar");
      withholding = manager;
      return false;
    } finally {
      ASKING.remove(Thread.currentThread());
    }
  }

  private static boolean grantsAll(SecurityManager manager) {
    // The loader's own class comes straight from the jar, so it has what the policy gives the jar.
    ProtectionDomain jar = Privileged.get(OwnClasses.LOADER.getClass()::getProtectionDomain);
    PrivilegedAction<Boolean> check =
        () -> {
          manager.checkPermission(new AllPermission());
          return true;
        };
    try {
      return AccessController.doPrivileged(
          check, new AccessControlContext(new ProtectionDomain[] {jar}));
    } catch (RuntimeException denied) {
      // A manager of the application's own may throw any kind.
      return false;
    }
  }
}
