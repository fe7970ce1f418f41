package io.seawall.client.url;

import io.seawall.call.Attempt;
import io.seawall.call.SocketScope;
import io.seawall.call.ThreadContext;
import io.seawall.client.http.Blocking;
import io.seawall.client.http.ProgressStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/**
 * The sockets that one attempt is using. The JDK answers a closed socket by connecting and sending
 * again, a POST too, so once they are closed it may do neither.
 */
final class Sockets {

  private final Internals internals;
  final UrlAttempt owner;
  private final SocketScope scope = new SocketScope();

  private boolean closed;

  Sockets(Internals internals, UrlAttempt owner) {
    this.internals = internals;
    this.owner = owner;
  }

  static @Nullable Sockets inUse(ThreadContext context) {
    Attempt<?> running = context.attempt();
    return running instanceof UrlAttempt ? ((UrlAttempt) running).sockets : null;
  }

  /** Runs the JDK's code, and hears what that does with sockets. */
  <T> T use(Blocking<T> action) throws IOException {
    ThreadContext context = ThreadContext.current();
    Attempt<?> outer = context.swapAttempt(owner);
    SocketScope outerScope = context.swapSockets(scope);
    // The attempt's own is set as it opens a socket.
    Object outerDialer = context.swapDialer(null);
    try {
      return Blocking.claiming(owner, action);
    } finally {
      context.swapDialer(outerDialer);
      context.swapSockets(outerScope);
      context.swapAttempt(outer);
    }
  }

  /** A request is about to go out, perhaps on a socket from the keep-alive cache. */
  synchronized void transmitting(Object wire, @Nullable ByteArrayOutputStream body)
      throws SocketException {
    scope.adopt(internals.transport(wire));
    if (closed) {
      throw new SocketException("Socket closed");
    }

    owner.progress();
    PrintStream output = internals.output(wire);
    boolean isLong = body != null && body.size() > ProgressStream.STEP;
    if (isLong && owner.watchesProgress() && !(output instanceof ProgressPrinter)) {
      internals.replaceOutput(wire, new ProgressPrinter(output));
    }
  }

  /** The socket goes back to the cache, where another call may take it at once. */
  synchronized void released(Object wire) {
    scope.forget(internals.transport(wire));
  }

  /** Lets go of all but this one, which is closed at once if the others were. */
  synchronized void keepOnly(@Nullable Object wire) {
    scope.forgetAll();
    if (wire != null) {
      scope.adopt(internals.transport(wire));
    }
  }

  /** Never blocks. A timeout discards the bytes that are not yet delivered; a cancel sends them. */
  synchronized void close() {
    closed = true;
    if (owner.hasTimedOut()) {
      scope.abort();
    } else {
      scope.closeInOrder();
    }
  }

  synchronized boolean areClosed() {
    return closed;
  }

  /** Reports progress within the one write by which the JDK sends a buffered body. */
  private static final class ProgressPrinter extends PrintStream {
    private final PrintStream network;

    ProgressPrinter(PrintStream network) {
      super(network);
      this.network = network;
    }

    /** In the JDK's encoding for headers. */
    @Override
    public void print(@Nullable String text) {
      network.print(text);
    }

    /** In Java 21 the inherited one holds a monitor, and so pins a virtual thread that blocks. */
    @Override
    public void flush() {
      network.flush();
    }

    /** It stays with the socket, and so serves whichever call comes next. */
    @Override
    public void write(byte[] bytes, int offset, int length) {
      Sockets sockets = inUse(ThreadContext.current());
      try {
        (sockets == null ? network : new ProgressStream(network, sockets.owner))
            .write(bytes, offset, length);
      } catch (IOException e) {
        setError();
      }
    }
  }
}
