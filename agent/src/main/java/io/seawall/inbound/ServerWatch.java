package io.seawall.inbound;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import io.seawall.jvm.log.Log;
import java.util.function.Consumer;

/**
 * Warns of an {@code inbound} section in a JVM that listens with no server that is covered. It is
 * told the name of each class that loads.
 */
public final class ServerWatch implements Consumer<String> {
  /** A server's classes load a moment after those of its socket. */
  static final long PATIENCE_NANOS = SECONDS.toNanos(3);

  private static final String VERTX = "io/vertx/core/http/HttpServer";

  /** Frameworks load these early, so that a slow start gets no warning. */
  private static final String[] COVERED = {
    "javax/servlet/ServletContext",
    "jakarta/servlet/ServletContext",
    "com/sun/net/httpserver/HttpServer",
    "reactor/netty/http/server/HttpServer",
    VERTX,
    "io/grpc/internal/ServerImpl"
  };

  private final Watchdog watchdog;
  private volatile boolean covered;
  private volatile boolean watchesLoads;
  private volatile boolean vertxCameFirst;
  private boolean listens;
  private boolean wanted;
  private volatile boolean warned;

  public ServerWatch(Watchdog watchdog) {
    this.watchdog = watchdog;
  }

  @Override
  public void accept(String className) {
    if (!watchesLoads && className.equals(VERTX)) {
      vertxCameFirst = true;
    }
    if (covered) {
      return;
    }
    for (String server : COVERED) {
      if (server.equals(className)) {
        noteCovered();
      }
    }
    if (className.equals("java/net/ServerSocket")
        || className.equals("sun/nio/ch/ServerSocketChannelImpl")
        || className.endsWith("/netty/bootstrap/ServerBootstrap")) {
      note(true, false);
    }
  }

  /** It has been told of all the classes that loaded before the agent. */
  public void start() {
    watchesLoads = true;
  }

  /** The policy file has an {@code inbound} section. */
  public void inboundIsWanted() {
    if (vertxCameFirst) {
      Log.unprotected(
          "the inbound section has no effect on a Vert.x server that started before Seawall");
    }
    note(false, true);
  }

  /** A port for metrics or JMX may open long before the application's server. */
  private void noteCovered() {
    covered = true;
    if (warned) {
      Log.info("a server has started after all, and the inbound section applies to it");
    }
  }

  private void warnUnlessCovered() {
    if (!covered) {
      warned = true;
      Log.warn(
          "the inbound section has no effect so far: this JVM has started no servlet container,"
              + " HttpServer, Reactor Netty, Vert.x or gRPC server");
    }
  }

  private void note(boolean nowListens, boolean nowWanted) {
    synchronized (this) {
      boolean known = listens && wanted;
      listens |= nowListens;
      wanted |= nowWanted;
      if (known || !(listens && wanted)) {
        return;
      }
    }
    new Alarm(watchdog) {
      @Override
      public void run() {
        warnUnlessCovered();
      }
    }.armAfter(PATIENCE_NANOS);
  }
}
