package io.seawall.client.method;

import io.seawall.client.WeakIdentityMap;
import io.seawall.instrument.hook.LibraryLoader;
import io.seawall.jvm.Callers;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;
import java.io.Closeable;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * The socket that JSch last used on one thread. It outlasts a call, since a download asks ahead,
 * and its next read waits without having touched the socket.
 */
final class SshSocket {
  private static final WeakIdentityMap<Closeable, Boolean> IS_SSH = new WeakIdentityMap<>();

  private volatile @Nullable WeakReference<Closeable> last;

  /** Also where it is relocated. */
  static boolean isOfJsch(String className) {
    return className.contains(".jsch.");
  }

  /** This thread is about to use a socket. The stack is walked once for each. */
  void note(Closeable socket) {
    if (socket == get()) {
      return;
    }
    Boolean isSsh = IS_SSH.get(socket);
    if (isSsh == null) {
      isSsh = isCalledByJsch();
      IS_SSH.put(socket, isSsh);
    }
    if (isSsh) {
      last = new WeakReference<>(socket);
    }
  }

  @Nullable Closeable get() {
    WeakReference<Closeable> known = last;
    return known == null ? null : known.get();
  }

  private static boolean isCalledByJsch() {
    for (Class<?> caller : Callers.onThisThread()) {
      ClassLoader loader = Privileged.loaderOf(caller);
      if (!OwnClasses.isJdk(loader)
          && loader != OwnClasses.LOADER
          && !(loader instanceof LibraryLoader)) {
        return isOfJsch(caller.getName());
      }
    }
    return false;
  }
}
