package io.seawall.call;

import io.seawall.jvm.Callers;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;
import java.io.Closeable;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The sockets that a thread connects between {@link #enter} and {@link #leave}, which another
 * thread can close to free it. Only the innermost scope is credited. Sockets are held weakly.
 */
public final class SocketScope {
  private static final int PLAIN_REJECTIONS = 3;

  private final boolean inheritable;

  /** Empty for any port. */
  private final Set<Integer> ports;

  private final List<RawSocket> sockets = new ArrayList<>(1);
  private volatile @Nullable SocketScope forNewThreads;

  /** Null if it does not matter who makes a thread. */
  private volatile @Nullable String makersPackage;

  private boolean aborted;
  private int rejections;
  private volatile boolean over;
  private volatile @Nullable Object dialer;

  /** A scope that may be entered any number of times. */
  public SocketScope() {
    this(false, Collections.emptySet());
  }

  private SocketScope(boolean inheritable, Set<Integer> ports) {
    this.inheritable = inheritable;
    this.ports = ports;
    forNewThreads = inheritable ? this : null;
  }

  /**
   * A scope that is entered once, and until it is left also covers the threads started in it. They
   * get this {@link ThreadContext#dialer} for as long.
   */
  public static SocketScope inheritable(@Nullable Object dialer) {
    SocketScope scope = new SocketScope(true, Collections.emptySet());
    scope.dialer = dialer;
    return scope;
  }

  /**
   * Puts the threads that this package's code makes in this scope, and theirs in turn, in the other
   * for good. Code that it calls back, such as a logger, may start threads for other work.
   */
  public void giveNewThreads(String ofPackage, SocketScope other) {
    makersPackage = ofPackage;
    other.makersPackage = ofPackage;
    forNewThreads = other;
    other.forNewThreads = other;
  }

  /** Returns the scope that this one hides, to be given to {@link #leave}. */
  public @Nullable SocketScope enter() {
    return ThreadContext.current().swapSockets(this);
  }

  public void leave(@Nullable SocketScope outer) {
    ThreadContext.current().swapSockets(outer);
    if (inheritable) {
      over = true;
      dialer = null;
    }
  }

  /**
   * Takes in a socket that was connected earlier, or closes it if the scope is aborted. For TLS
   * that is layered over another socket, it must be that other socket.
   */
  public void adopt(Socket socket) {
    RawSocket raw = new RawSocket(socket, socket.getPort());
    if (!admit(raw)) {
      raw.discardUnsentBytes();
      raw.close();
    }
  }

  /** Lets go of a socket that now serves someone else. */
  public synchronized void forget(Socket socket) {
    for (int i = sockets.size() - 1; i >= 0; i--) {
      if (sockets.get(i).is(socket)) {
        sockets.remove(i);
      }
    }
  }

  public synchronized void forgetAll() {
    sockets.clear();
  }

  /**
   * Closes the sockets, without blocking. From now on a connect within the scope throws {@code
   * UncheckedIOException}. Returns whether there was a socket to close.
   */
  public boolean abort() {
    return close(true);
  }

  /** Like {@link #abort}, but what was written is still delivered. */
  public boolean closeInOrder() {
    return close(false);
  }

  private boolean close(boolean discard) {
    List<RawSocket> closing;
    synchronized (this) {
      aborted = true;
      closing = new ArrayList<>(sockets);
    }
    boolean any = false;
    for (RawSocket socket : closing) {
      if (discard) {
        socket.discardUnsentBytes();
      }
      any |= socket.close();
    }
    return any;
  }

  /** Lets an aborted scope connect again. */
  public synchronized void resume() {
    aborted = false;
    rejections = 0;
  }

  /** Whether no socket was ever credited to it. */
  public synchronized boolean isEmpty() {
    return sockets.isEmpty();
  }

  /**
   * A new scope for the life of a connection that was made in this one. It has the open sockets to
   * the given ports, or after a redirect the newest, and heeds only connects to such ports: others
   * serve something else, such as a token service.
   */
  public SocketScope narrowTo(Set<Integer> serverPorts) {
    List<RawSocket> kept = new ArrayList<>();
    RawSocket newest = null;
    for (RawSocket socket : snapshot()) {
      if (socket.isOpen()) {
        newest = socket;
        if (serverPorts.contains(socket.port)) {
          kept.add(socket);
        }
      }
    }
    Set<Integer> heeded = new HashSet<>(serverPorts);
    if (kept.isEmpty() && newest != null) {
      kept.add(newest);
      heeded.add(newest.port);
    }
    // No socket has this port, so the set is never the empty one that stands for any.
    heeded.add(-1);
    SocketScope narrowed = new SocketScope(false, heeded);
    narrowed.sockets.addAll(kept);
    return narrowed;
  }

  @Nullable Object dialer() {
    return dialer;
  }

  boolean isOver() {
    return over;
  }

  /** Takes in a socket that is about to connect. Returns false if it must not. */
  public boolean admit(Closeable socket, int port) {
    return admit(new RawSocket(socket, port));
  }

  private synchronized boolean admit(RawSocket socket) {
    if (!ports.isEmpty() && !ports.contains(socket.port)) {
      return true;
    }
    if (aborted) {
      return false;
    }
    for (int i = sockets.size() - 1; i >= 0; i--) {
      if (!sockets.get(i).isOpen()) {
        sockets.remove(i);
      }
    }
    return sockets.add(socket);
  }

  /** Counts a rejection. The scopes of logins and connections answer a stubborn driver harder. */
  public synchronized boolean overrules() {
    boolean ofADriver = inheritable || !ports.isEmpty();
    return ofADriver
        && ThreadContext.current().inheritedSockets != this
        && ++rejections > PLAIN_REJECTIONS;
  }

  @Nullable SocketScope ofNewThread() {
    String wanted = makersPackage;
    if (wanted == null) {
      return forNewThreads;
    }
    for (Class<?> caller : Callers.onThisThread()) {
      ClassLoader loader = Privileged.loaderOf(caller);
      if (!OwnClasses.isJdk(loader) && loader != OwnClasses.LOADER) {
        return caller.getName().startsWith(wanted) ? forNewThreads : null;
      }
    }
    return null;
  }

  private synchronized List<RawSocket> snapshot() {
    return new ArrayList<>(sockets);
  }
}
