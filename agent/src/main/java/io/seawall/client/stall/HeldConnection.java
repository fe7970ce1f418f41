package io.seawall.client.stall;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.call.ThreadContext;
import io.seawall.instrument.hook.Action;
import io.seawall.jvm.log.Log;
import java.io.IOException;
import java.net.SocketException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One connection in a stall. It plays the kernel's send buffer: a write that fits returns at once,
 * one that does not must wait, and an orderly close still delivers. Reads are left alone, so the
 * client's timeouts, selectors and interrupts work as ever.
 */
final class HeldConnection {
  /** The caller is to make the real write. */
  static final long NOT_HELD = -1;

  private static final long FULL = -2;
  private static final long BLOCKED_PAUSE = MILLISECONDS.toNanos(10);
  private static final long SELECTOR_PAUSE = MILLISECONDS.toNanos(1);
  private static final long DELIVERY_PATIENCE = SECONDS.toNanos(1);
  private static final byte[] NOTHING = {};

  private final Stall stall;
  private final Object socket;
  private final Descriptor descriptor;
  private byte[] held = NOTHING;
  private int size;
  private int room;
  private boolean closed;
  private boolean delivered;
  private @Nullable Action shutdown;
  private @Nullable Thread writer;
  private long since;
  private volatile long lastRefusal;

  HeldConnection(Stall stall, Object socket, Descriptor descriptor) {
    this.stall = stall;
    this.socket = socket;
    this.descriptor = descriptor;
  }

  /** Takes all of the bytes or none, so that no write is split between here and the kernel. */
  long write(ByteBuffer[] buffers) throws IOException {
    boolean blocks = !(socket instanceof SocketChannel) || ((SocketChannel) socket).isBlocking();
    boolean interrupted = false;
    try {
      for (boolean waits = false; ; waits = true) {
        interrupted |= blocks && Thread.interrupted();
        if (interrupted) {
          closeIfInterruptible(waits);
        }
        long taken = offer(buffers);
        if (taken != FULL) {
          return taken;
        }
        if (!blocks) {
          pace();
          return 0;
        }
        LockSupport.parkNanos(BLOCKED_PAUSE);
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * The selector still finds the socket writable, and would spin. However many of its sockets are
   * full, this costs it a millisecond for each round.
   */
  private void pace() {
    if (stall.now() - lastRefusal < SELECTOR_PAUSE) {
      LockSupport.parkNanos(SELECTOR_PAUSE);
    }
    lastRefusal = stall.now();
  }

  /** As in the JDK, a Socket minds an interrupt only if a virtual thread has to wait for it. */
  private void closeIfInterruptible(boolean waits) throws IOException {
    boolean isChannel = socket instanceof SocketChannel;
    if (isChannel || (waits && ThreadContext.isOnAVirtualThread())) {
      Descriptor.close(socket);
      throw isChannel
          ? new ClosedByInterruptException()
          : new SocketException("Closed by interrupt");
    }
  }

  private synchronized long offer(ByteBuffer[] buffers) throws IOException {
    if (closed || shutdown != null) {
      throw socket instanceof SocketChannel
          ? new ClosedChannelException()
          : new SocketException(closed ? "Socket closed" : "Broken pipe");
    }
    if (delivered || !stall.isOn()) {
      sendHeld();
      return NOT_HELD;
    }
    long count = 0;
    for (ByteBuffer buffer : buffers) {
      count += buffer.remaining();
    }
    if (count == 0 || (size == 0 && !measureRoom())) {
      return NOT_HELD;
    }
    if (writer != Thread.currentThread()) {
      writer = Thread.currentThread();
      since = stall.now();
      stall.held(writer);
    }
    if (size + count > room || !makeSpace(size + (int) count)) {
      return FULL;
    }
    for (ByteBuffer buffer : buffers) {
      int length = buffer.remaining();
      buffer.duplicate().get(held, size, length);
      size += length;
      ((Buffer) buffer).position(buffer.limit());
    }
    return count;
  }

  /** Returns false for a socket that cannot be written to, of which the real write will tell. */
  private boolean measureRoom() {
    try {
      if (!Descriptor.isOpen(socket)
          || (socket instanceof SocketChannel && !((SocketChannel) socket).isConnected())) {
        return false;
      }
      room = descriptor.room();
      if (room > 0) {
        descriptor.send(NOTHING, 0, 0);
      }
      return true;
    } catch (IOException ended) {
      return false;
    }
  }

  private boolean makeSpace(int needed) {
    if (needed <= held.length) {
      return true;
    }
    int larger = Math.min(room, 2 * needed);
    if (!stall.memory.tryAcquire(larger - held.length)) {
      return false;
    }
    held = Arrays.copyOf(held, larger);
    return true;
  }

  /** The end of the output must not overtake the bytes, nor let them out early. */
  synchronized boolean defersShutdown(Action real) {
    if (size > 0) {
      shutdown = real;
    }
    return size > 0;
  }

  /** The descriptor is still open, and never used after this. */
  synchronized void closing() {
    try {
      if (size > 0 && descriptor.discardsOnClose()) {
        size = 0;
      }
    } catch (IOException hasEnded) {
      // The send fails too.
    } finally {
      closed = true;
      shutdown = null;
      sendHeld();
    }
  }

  /** Sends what is held, and holds no more. */
  void deliver() {
    Action deferred;
    synchronized (this) {
      delivered = true;
      sendHeld();
      deferred = shutdown;
    }
    try {
      if (deferred != null) {
        // Outside the lock, since it takes the socket's own.
        deferred.proceed();
      }
    } catch (Throwable closedMeanwhile) {
      // That has ended the output too.
    }
  }

  private void sendHeld() {
    long start = stall.now();
    try {
      for (int sent = descriptorTakes(0); sent < size; sent += descriptorTakes(sent)) {
        if (stall.now() - start > DELIVERY_PATIENCE) {
          // Later bytes must not follow a gap.
          Log.warn("the kernel did not take what a drill held, so that connection is ended");
          descriptor.shutDown();
          break;
        }
        LockSupport.parkNanos(SELECTOR_PAUSE);
      }
    } catch (IOException peerHasGone) {
      // As after a real stall, the client learns that from its next read or write.
    }
    size = 0;
    stall.memory.release(held.length);
    held = NOTHING;
  }

  private int descriptorTakes(int from) throws IOException {
    return from == size ? 0 : descriptor.send(held, from, size - from);
  }

  /** Whether it can be forgotten. */
  synchronized boolean isGone() {
    try {
      return closed && !Descriptor.isOpen(socket);
    } catch (IOException unusable) {
      return true;
    }
  }

  /** The thread that last wrote to it in the stall, unless it has been closed. */
  synchronized @Nullable Thread writer() {
    return closed ? null : writer;
  }

  /** When that thread began to. */
  synchronized long since() {
    return since;
  }
}
