package io.seawall.client.url;

import io.seawall.call.ThreadContext;
import io.seawall.client.WeakIdentityMap;
import io.seawall.client.http.Blocking;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.HttpThread;
import io.seawall.client.http.Stage;
import io.seawall.client.socket.Habit;
import io.seawall.client.url.UrlHooks.Operation;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import io.seawall.policy.destination.Destination;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URL;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One sending by an {@code HttpURLConnection}, which is ended by closing its sockets. */
final class UrlAttempt extends HttpAttempt<Answer> {
  /** The sockets that we have led past a name's first address. Later calls reuse them. */
  private static final WeakIdentityMap<Socket, InetAddress> DIVERTED = new WeakIdentityMap<>();

  final Sockets sockets;
  private final UrlCall call;
  private final HttpURLConnection connection;
  private final Internals internals;
  private @Nullable InputStream body;
  private @Nullable Throwable thrownByJdk;

  UrlAttempt(UrlCall call, Permit permit) {
    super(call, permit);
    this.call = call;
    connection = call.connection;
    internals = call.internals;
    sockets = new Sockets(internals, this);
  }

  boolean threw(Throwable failure) {
    return failure.equals(thrownByJdk);
  }

  /** A callback within a step, such as an {@code Authenticator}, may use another connection. */
  void enter(Object which, Stage stage) {
    if (which == connection) {
      trail.enter(stage);
    }
  }

  void opensSocket(Object which, ThreadContext context) throws Throwable {
    context.swapDialer(which == connection ? dialer : null);
    if (which == connection) {
      if (dialer != null) {
        dialer.mayMoveOn();
      }
      call.saveHeaders();
      reachesFor(host());
      trail.enter(Stage.CONNECTING);
    }
  }

  /** A request with these headers is about to go out. */
  void transmitting(Object head, Object wire, ThreadContext context) {
    if (!internals.isHeadOf(connection, head)) {
      return;
    }
    trail.enter(Stage.EXCHANGING);
    keepResendOfWriteTo(internals.transport(wire), context);
    if (deadline != null && !internals.isOpeningTunnel(connection)) {
      List<String> present = internals.requestHeaders(connection, deadline.name);
      internals.setRequestHeader(connection, deadline.name, deadline.valuesFor(host(), present));
    }
  }

  /**
   * The JDK sends even a POST again if its server hangs up. With no agent, a server that has
   * crashed refuses that. Another of the name's addresses would take it, and so double the write.
   */
  private void keepResendOfWriteTo(Socket socket, ThreadContext context) {
    if (dialer == null) {
      return;
    }
    InetAddress server = socket.getInetAddress();
    if (server != null && dialer.hasLedTo(server)) {
      DIVERTED.put(socket, server);
    }
    if (!HttpThread.isSafe(connection.getRequestMethod())) {
      dialer.stayAt(DIVERTED.get(socket));
      context.swapDialer(dialer);
    }
  }

  /** A redirect changes it. */
  private Destination host() {
    URL url = connection.getURL();
    return Destination.http(url.getProtocol(), url.getHost(), url.getPort());
  }

  /** Runs a write of a streamed body as a wait between two steps. */
  void write(Blocking<?> action) throws IOException {
    try {
      if (beginWait()) {
        sockets.use(action);
      }
    } catch (IOException e) {
      if (!hasTimedOut()) {
        // The attempt goes on, since the server may have answered early.
        permit.settle(
            call.isCancelled() || call.upload.wasMisused() ? Outcome.IGNORED : Outcome.FAILURE);
        throw e;
      }
    } finally {
      endStep();
    }
    // The JDK's stream swallows the error of the very write that is cut.
    if (hasTimedOut()) {
      throw timeoutInBody();
    }
  }

  @Override
  protected void send() {
    Object value = null;
    try {
      value = hasTimedOut() ? null : sockets.use(this::callJdk);
    } catch (Rejected rejected) {
      broke(rejected.rejection);
      return;
    } catch (Throwable thrown) {
      int status =
          thrown instanceof HttpRetryException
              ? ((HttpRetryException) thrown).responseCode()
              : internals.status(connection);
      if (thrown instanceof IOException && status > 0) {
        arrived(status, new Answer(true, null, (IOException) thrown));
      } else {
        thrownByJdk = thrown;
        broke(thrown);
      }
      return;
    }
    if (wasAborted()) {
      broke(call.cancellation());
    } else if (call.operation() == Operation.INPUT) {
      arrived(internals.status(connection), new Answer(true, value, null));
    } else {
      keepOnlyTheSocketInUse();
      suspend(new Answer(false, value, null));
    }
  }

  private Object callJdk() throws IOException {
    if (call.operation() == Operation.CONNECT) {
      connection.connect();
      return connection;
    }

    if (call.operation() == Operation.OUTPUT) {
      return call.upload.open(this);
    }
    call.upload.finish(this);
    return connection.getInputStream();
  }

  private boolean wasAborted() {
    return hasTimedOut() || sockets.areClosed();
  }

  private void broke(Throwable thrown) {
    boolean aborted = wasAborted();
    keepOnlyTheSocketInUse();
    // The JDK leaves the socket of a failed handshake or upload open.
    cancel();
    failed(aborted ? call.cancellation() : thrown);
  }

  private void arrived(int status, Answer answer) {
    body = internals.body(connection);
    internals.attach(connection, call.body);
    keepOnlyTheSocketInUse();
    if (status > 0 && !hasTimedOut()) {
      List<String> retryAfter = internals.responseHeaders(connection, "Retry-After");
      if (!internals.isFromCache(connection)) {
        trail.answered(status, retryAfter);
      }
      answered(
          status,
          internals.responseHeader(connection, "Content-Type"),
          internals.responseHeader(connection, "Content-Length") != null,
          retryAfter);
    }
    returned(answer);
  }

  /** Callbacks within a step, such as an {@code Authenticator}, may have opened their own. */
  private void keepOnlyTheSocketInUse() {
    sockets.keepOnly(internals.wire(connection));
  }

  @Override
  protected void abort(boolean timedOut) {
    stopDialing();
    sockets.close();
  }

  /** The JDK would not, but its connect is run again. */
  @Override
  public Habit habit() {
    return Habit.MOVES_ON;
  }

  /** The application's cancel is a call of the JDK's own {@code disconnect} or {@code close}. */
  @Override
  protected void passOnCancel() {}

  @Override
  protected boolean isCertainlyUnsent(Throwable failure) {
    return trail.isBeforeFirstRequest();
  }

  @Override
  protected Stage stageAt(@Nullable Throwable thrown) {
    boolean local = thrown != null && (call.upload.wasMisused() || isFromCookieHandler(thrown));
    return local ? Stage.LOCAL : trail.stage();
  }

  /** The JDK hands it a response's cookies in the midst of reading the head. */
  private static boolean isFromCookieHandler(Throwable thrown) {
    StackTraceElement[] stack = thrown.getStackTrace();
    for (int i = 1; i < stack.length; i++) {
      if (stack[i].getMethodName().equals("parseHTTPHeader")
          && stack[i - 1].getMethodName().equals("put")) {
        return true;
      }
    }
    return false;
  }

  @Override
  protected void discard(Answer unwanted) {
    InputStream unread = body;
    try {
      if (unread != null && hasArrivedWhole(unread)) {
        sockets.use(() -> ResponseBody.close(unread));
      }
    } catch (IOException e) {
      // Its socket is closed just below.
    }
    sockets.close();
  }

  /** Closing such a body keeps the socket for reuse. The JDK closes any other chunked one. */
  private boolean hasArrivedWhole(InputStream unread) throws IOException {
    String length = internals.responseHeader(connection, "Content-Length");
    return length == null || length.equals(Integer.toString(sockets.use(unread::available)));
  }

  @Override
  protected CompletableFuture<Answer> handOver(Answer wanted) {
    InputStream source = body;
    if (source == null || internals.wire(connection) == null) {
      bodyEnded(null);
    }
    if (source == null) {
      return CompletableFuture.completedFuture(wanted);
    }
    call.body.readFrom(source);
    internals.replaceBody(connection, call.body);
    return CompletableFuture.completedFuture(new Answer(true, call.body, wanted.thrown));
  }

  /** Unchecked, or the JDK would take it for a proxy's failure and go on to the next. */
  static final class Rejected extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final IOException rejection;

    Rejected(IOException rejection) {
      super(rejection);
      this.rejection = rejection;
    }
  }
}
