package io.seawall.client.method;

import io.seawall.call.ThreadContext;
import io.seawall.client.socket.SocketWaits;
import io.seawall.client.socket.Transports;
import io.seawall.guard.Guard;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The named methods that one thread is in, and the socket on which it waits. Its lock orders what a
 * timer does to the thread. Between calls it keeps nothing of the application.
 */
final class MethodThread implements SocketWaits.Listener {
  private static final ThreadContext.Key<MethodThread> KEY =
      new ThreadContext.Key<MethodThread>() {
        @Override
        protected MethodThread create(ThreadContext context) {
          return new MethodThread(context);
        }
      };

  final ThreadContext context;
  final Thread thread = Thread.currentThread();
  final SshSocket ssh = new SshSocket();

  @Nullable Execution innermost;
  boolean binds;

  /** The method that the agent is calling, and whose prologue must therefore stand aside once. */
  @Nullable String entering;

  private @Nullable Closeable socket;
  private @Nullable Overrun cutBy;

  /** Made when a method first overruns. */
  private @Nullable Interrupts interrupts;

  private MethodThread(ThreadContext context) {
    this.context = context;
  }

  static MethodThread current() {
    return ThreadContext.current().get(KEY);
  }

  @SuppressWarnings("ReferenceEquality") // Both are the same constant.
  boolean isEntering(String method) {
    if (entering != method) {
      return false;
    }
    entering = null;
    return true;
  }

  /** A second permit could wait for the first for ever, and would count one call twice. */
  boolean holds(Guard guard) {
    for (Execution each = innermost; each != null; each = each.outer) {
      // By name, since a reload may have replaced the guard.
      if (each.guard.destination.equals(guard.destination)
          && each.guard.policy.name.equals(guard.policy.name)) {
        return true;
      }
    }
    return false;
  }

  synchronized Interrupts interrupts() {
    if (interrupts == null) {
      interrupts = new Interrupts(this);
    }
    return interrupts;
  }

  @Override
  public void begins(Closeable next) throws IOException {
    Overrun objector = null;
    ssh.note(next);
    synchronized (this) {
      for (Execution each = innermost; each != null && objector == null; each = each.outer) {
        objector = each.objectionTo(next);
      }
      if (objector == null) {
        socket = next;
        if (interrupts != null) {
          // It would close a virtual thread's socket.
          interrupts.takeBack();
        }
        return;
      }
    }
    Transports.cut(next);
    throw objector.cutWait();
  }

  @Override
  public synchronized @Nullable SocketTimeoutException ends() {
    Overrun cutter = cutBy;
    socket = null;
    cutBy = null;
    return cutter == null ? null : cutter.cutWait();
  }

  synchronized boolean waitsOnASocket() {
    return socket != null;
  }

  /** The socket on which it waits, if any, for the overrun to close. */
  synchronized @Nullable Closeable claimSocket(Overrun cutter) {
    if (socket == null || Overrun.isClosed(socket)) {
      return null;
    }
    cutBy = cutter;
    return socket;
  }
}
