package io.seawall.inbound.httpserver;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.net.httpserver.HttpExchange;
import io.seawall.guard.Alarm;
import io.seawall.guard.Watchdog;
import io.seawall.inbound.ServerInternals;
import io.seawall.jvm.log.Log;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SocketChannel;

/**
 * Reads a rejected request's body away, for a moment at most. Left to itself, this server waits for
 * the body without end, or on Java 8 drops the connection with no notice.
 */
final class RejectedBody extends Alarm {
  /** The server has only blocking reads, so this is the worker's time. */
  private static final long PATIENCE_NANOS = MILLISECONDS.toNanos(50);

  private final HttpExchange exchange;

  private RejectedBody(HttpExchange exchange, Watchdog watchdog) {
    super(watchdog);
    this.exchange = exchange;
  }

  /** Ends the connection after the answer, unless the whole body could be read. */
  static void discard(HttpExchange exchange, Watchdog watchdog) {
    if (readToItsEnd(exchange, watchdog)) {
      return;
    }
    exchange.getResponseHeaders().set("Connection", "close");
    try {
      // Java 8 ignores that header, and would take the rest of the body for a request.
      ServerInternals.set(ServerInternals.follow(exchange, "impl"), "close", true);
    } catch (ReflectiveOperationException fault) {
      Log.fault("a rejected upload may keep its connection", fault);
    }
  }

  private static boolean readToItsEnd(HttpExchange exchange, Watchdog watchdog) {
    RejectedBody alarm = new RejectedBody(exchange, watchdog);
    if (exchange.getRequestHeaders().containsKey("Content-Length")
        || exchange.getRequestHeaders().containsKey("Transfer-Encoding")) {
      alarm.armAfter(PATIENCE_NANOS);
    }
    try (InputStream body = exchange.getRequestBody()) {
      // Not skip, which on Java 8 and 17 knows nothing of where the body ends.
      byte[] buffer = new byte[4096];
      while (!alarm.hasRung() && body.read(buffer) >= 0) {
        // Only its end matters.
      }
      return alarm.disarm();
    } catch (IOException | RuntimeException cutShortOrMalformed) {
      // A chunk size that overflows an int gives an IndexOutOfBoundsException.
      return false;
    } finally {
      alarm.disarm();
    }
  }

  /** Ends the read, and unlike an interrupt leaves the way open for the answer. */
  @Override
  public void run() {
    try {
      ((SocketChannel) ServerInternals.follow(exchange, "impl", "connection", "chan"))
          .shutdownInput();
    } catch (IOException alreadyClosed) {
      // Then the read has ended too.
    } catch (ReflectiveOperationException fault) {
      Log.fault("a rejected upload keeps its worker", fault);
    }
  }
}
