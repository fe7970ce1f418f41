package io.seawall.client.stall;

import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The fault of a drill: for a time, nothing that is written to one server reaches it. */
public final class Stall implements Closeable {
  private static final int MOST_BYTES = 16 << 20;

  static volatile @Nullable Stall current;

  /** One permit for each byte that may yet be held. */
  final Semaphore memory = new Semaphore(MOST_BYTES);

  private final Descriptor.Natives natives = new Descriptor.Natives();
  private final Map<Object, HeldConnection> connections = new ConcurrentHashMap<>();
  private final Watchdog watchdog;
  private final Predicate<InetSocketAddress> isServer;
  private final Set<Integer> ownPorts;
  private final Consumer<Thread> onHeld;
  private final Alarm end;
  private volatile boolean hasBegun;
  private volatile boolean hasEnded;

  /**
   * It holds nothing yet, but follows the closes. Without that, a descriptor whose close was under
   * way at the beginning could be written to after its number has gone to another file.
   *
   * @param ownPorts where this JVM listens, and so the near ends of incoming connections
   * @param onHeld told of a thread whose write is held, on that thread
   */
  public Stall(
      Watchdog watchdog,
      Predicate<InetSocketAddress> isServer,
      Set<Integer> ownPorts,
      Consumer<Thread> onHeld)
      throws ReflectiveOperationException {
    this.watchdog = watchdog;
    this.isServer = isServer;
    this.ownPorts = ownPorts;
    this.onHeld = onHeld;
    end =
        new Alarm(watchdog) {
          @Override
          public void run() {
            end();
          }
        };
    current = this;
  }

  /** It ends at that time on the watchdog's clock, whatever becomes of the caller. */
  public void holdUntil(long time) {
    end.armAt(time);
    hasBegun = true;
  }

  /** Delivers all that is held. Any thread may call it, any number of times. */
  public void end() {
    hasEnded = true;
    connections.values().forEach(HeldConnection::deliver);
  }

  /** The threads that wrote to connections which are still open, and since when. */
  public Map<Thread, Long> writers() {
    Map<Thread, Long> writers = new HashMap<>();
    for (HeldConnection connection : connections.values()) {
      Thread writer = connection.writer();
      if (writer != null) {
        writers.merge(writer, connection.since(), Math::max);
      }
    }
    return writers;
  }

  public void forgetClosedConnections() {
    connections.values().removeIf(HeldConnection::isGone);
  }

  /** Whether the thread whose stack this is waits for a socket. */
  public static boolean waitsOnASocket(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      String method = frame.getClassName() + "." + frame.getMethodName();
      if (method.equals(HeldConnection.class.getName() + ".write")
          || method.matches("(java\\.net|sun\\.nio\\.ch)\\..*Socket.*\\.(read|blockingRead)")) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    end.disarm();
    end();
    current = null;
  }

  boolean isOn() {
    return hasBegun && !hasEnded;
  }

  long now() {
    return watchdog.now();
  }

  void held(Thread writer) {
    onHeld.accept(writer);
  }

  /** Null for a socket that is left alone. */
  @Nullable HeldConnection connectionOf(@Nullable Object socket) {
    InetSocketAddress peer = Descriptor.peerOf(socket);
    if (socket == null || peer == null || !isServer.test(peer)) {
      return null;
    }
    HeldConnection known = connections.get(socket);
    if (known != null || hasEnded) {
      return known;
    }
    Descriptor descriptor = new Descriptor(natives, socket);
    try {
      if (!Descriptor.isOpen(socket) || ownPorts.contains(descriptor.localPort())) {
        return null;
      }
    } catch (IOException closedMeanwhile) {
      return null;
    }
    return connections.computeIfAbsent(socket, key -> new HeldConnection(this, key, descriptor));
  }
}
