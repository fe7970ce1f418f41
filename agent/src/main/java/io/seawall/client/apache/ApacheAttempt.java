package io.seawall.client.apache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.seawall.call.Attempt;
import io.seawall.call.ThreadContext;
import io.seawall.client.Causes;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.Stage;
import io.seawall.client.socket.Habit;
import io.seawall.client.socket.Transports;
import io.seawall.guard.Permit;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.Privileged;
import io.seawall.policy.destination.Destination;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.Method;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * One sending by Apache's client, with the resends that the client makes by itself.
 *
 * @param <R> the client's response
 */
public final class ApacheAttempt<R> extends HttpAttempt<R> {

  private static final Pattern BODY_STREAM =
      Pattern.compile("org\\.apache\\..*\\.impl\\.io\\.\\w+InputStream");

  private final ApacheCall<R> call;
  private final Runnable abortSwitch;
  private final CountDownLatch aborted = new CountDownLatch(1);
  private final Thread caller = Thread.currentThread();
  private @Nullable Destination host;
  private volatile @Nullable Object pool;

  private @Nullable Object connection;
  private @Nullable Download download;
  private volatile @Nullable Download handedOver;
  private Habit habit = Habit.MOVES_ON;

  ApacheAttempt(ApacheCall<R> call, Permit permit, Runnable abortSwitch) {
    super(call, permit);
    this.call = call;
    this.abortSwitch = abortSwitch;
  }

  /** The attempt for which this thread is inside the client. */
  public static @Nullable ApacheAttempt<?> of(Invocation invocation) {
    Attempt<?> running = invocation.context().attempt();
    return running instanceof ApacheAttempt ? (ApacheAttempt<?>) running : null;
  }

  /**
   * Runs a call that has no policy, and is no part of an attempt whose interceptor may have made
   * it.
   */
  public static @Nullable Object leaveAlone(Invocation invocation) throws Throwable {
    Attempt<?> outer = invocation.context().swapAttempt(null);
    try {
      return invocation.proceed();
    } finally {
      invocation.context().swapAttempt(outer);
    }
  }

  /** The client asks its pool for a connection. One of the arguments is the route. */
  public void routing(Object from, Object[] arguments) throws Throwable {
    pool = from;
    host = call.targetOfRouteIn(arguments);
    reachesFor(host);
  }

  public Object lease(Invocation invocation) throws Throwable {
    call.abortAlso(invocation.receiver());
    Object leased = requireNonNull(during(Stage.QUEUED, invocation));
    call.abortAlso(leased);
    return leased;
  }

  /** Whether to keep the client from replacing our handler of this request's abort with its own. */
  public boolean keepsAbortOf(Object request) {
    return call.ownsAbortOf(request);
  }

  /** Stands in for the pool's connect, which looks up the name and tries each address. */
  public @Nullable Object connect(Invocation invocation) throws Throwable {
    Object outer = invocation.context().swapDialer(dialer);
    try {
      return during(Stage.CONNECTING, invocation);
    } finally {
      invocation.context().swapDialer(outer);
    }
  }

  @Override
  public void foundSeveral() {
    habit = Resolvers.isTheClientsOwn() ? Habit.MOVES_ON : Habit.CHOOSES_ITSELF;
  }

  @Override
  public Habit habit() {
    return habit;
  }

  @Override
  public boolean triesEveryAddress() {
    return habit == Habit.MOVES_ON;
  }

  /** Runs one step of the client's own. A failure leaves the attempt at that stage. */
  private @Nullable Object during(Stage stage, Invocation step) throws Throwable {
    trail.enter(stage);
    Object result;
    try {
      result = step.proceed();
    } catch (IOException | RuntimeException failure) {
      trail.broke(failure);
      throw failure;
    }
    trail.enter(Stage.LOCAL);
    return result;
  }

  /** Stands in for the executor, which sends one request and reads the head of its response. */
  public @Nullable Object exchange(Invocation invocation) throws Throwable {
    using(invocation.arguments()[1]);
    try {
      transmitting(invocation.arguments()[0]);
      Object response = during(Stage.EXCHANGING, invocation);
      if (response != null) {
        noteAnswer(call.asResponse(response));
      }
      // Only stageAt can tell whether the client now reads the body, or an interceptor runs.
      permit.waitsForDestination(true);
      return response;
    } finally {
      using(null);
    }
  }

  private void noteAnswer(R response) {
    trail.answered(call.status(response), call.headers(response, "Retry-After"));
  }

  /** A request is about to go out. After an abort none may, whatever the client's retry rules. */
  public void transmitting(Object request) throws InterruptedIOException {
    if (aborted.getCount() == 0) {
      throw new InterruptedIOException("Request aborted");
    }
    trail.enter(Stage.EXCHANGING);
    String method = call.methodSent(request);
    if (method != null && !method.equals("CONNECT")) {
      trail.sends(method, call.pathSent(request));
      if (deadline != null && host != null) {
        call.addDeadline(request, deadline, host);
      }
    }
    progress();
  }

  /**
   * Notes the connection for {@link #closeUnderTls}, but only until the headers come. After that it
   * may be back in the pool and serve another call.
   */
  private synchronized void using(@Nullable Object leased) {
    connection = leased;
  }

  /** The client's pause before a resend of its own, which would sleep through an abort. */
  public void pause(long millis) throws InterruptedIOException {
    trail.pauses(MILLISECONDS.toNanos(millis));
    // After a failure the wait is still the destination's doing.
    if (!trail.isBroken()) {
      trail.enter(Stage.LOCAL);
    }
    try {
      if (!aborted.await(millis, MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new InterruptedIOException("Request aborted");
  }

  public ApacheCall<R> call() {
    return call;
  }

  void released() {
    Download body = handedOver;
    if (body != null) {
      body.dropped();
    }
  }

  @Override
  protected void send() {
    R response;
    boolean wasInterrupted = Thread.currentThread().isInterrupted();
    ThreadContext context = ThreadContext.current();
    Attempt<?> outer = context.swapAttempt(this);
    trail.interceptorsBegin();
    try {
      response = call.sendThroughClient();
    } catch (Throwable thrown) {
      // The older pools report an aborted wait as an interrupt, and the client then sets the flag.
      if (hasTimedOut()
          && trail.stage() == Stage.QUEUED
          && !wasInterrupted
          && thrown instanceof InterruptedIOException) {
        Thread.interrupted();
      }
      failed(thrown);
      return;
    } finally {
      context.swapAttempt(outer);
    }
    if (trail.stage() == Stage.EXCHANGING && !trail.isBroken()) {
      // The application's own executor has made the exchange.
      noteAnswer(response);
    }
    download = call.watchBody(response, this);
    if (!hasTimedOut() && isHeldBack(response) && download != null) {
      download.freeConnection();
    }
    returned(response);
  }

  private boolean isHeldBack(R response) {
    List<String> types = call.headers(response, "Content-Type");
    return answered(
        call.status(response),
        types.isEmpty() ? null : types.get(0),
        !call.headers(response, "Content-Length").isEmpty(),
        call.headers(response, "Retry-After"));
  }

  @Override
  protected boolean isQueued() {
    return trail.stage() == Stage.QUEUED;
  }

  /**
   * Locked, so that the caller whom it wakes leaves only once the connection has been given back. A
   * manager with a single connection fails the next call until then.
   */
  @Override
  protected synchronized void abort(boolean timedOut) {
    aborted.countDown();
    stopDialing();
    closeUnderTls();
    abortSwitch.run();
  }

  @Override
  protected void passOnCancel() {
    aborted.countDown();
    abortSwitch.run();
  }

  /** The client's abort closes the TLS socket, and that can wait for a blocked upload. */
  private void closeUnderTls() {
    if (connection == null) {
      return;
    }
    try {
      Class<?> type = connection.getClass();
      Method getter =
          Privileged.reflect(
              () -> {
                Method method = type.getMethod("getSocket");
                method.setAccessible(true);
                return method;
              });
      Object socket = getter.invoke(connection);
      if (socket instanceof SSLSocket) {
        Transports.cut(Transports.under((Socket) socket));
      }
    } catch (ReflectiveOperationException | RuntimeException closedOrCustom) {
      // The client's own abort follows.
    }
  }

  @Override
  protected boolean isCertainlyUnsent(Throwable failure) {
    // The client has its own exceptions for an abort.
    return trail.provesUnsent(failure)
        || (hasTimedOut() && trail.isBroken() && trail.isBeforeFirstRequest());
  }

  /** A cache, a redirect or an interceptor may read a body, in streams that have no hook. */
  @Override
  protected Stage stageAt(@Nullable Throwable thrown) {
    if (thrown != null && !hasTimedOut() && LocalCloses.explain(thrown, pool)) {
      return Stage.LOCAL;
    }
    Stage stage = trail.stage();
    if (stage != Stage.LOCAL) {
      return stage;
    }
    boolean reading =
        thrown == null
            ? isReadingBody(Privileged.get(caller::getStackTrace))
            : Causes.of(thrown).stream().anyMatch(cause -> isReadingBody(cause.getStackTrace()));
    return reading ? Stage.EXCHANGING : Stage.LOCAL;
  }

  /**
   * False while a request is being sent: a stream that is read then is the application's source, as
   * when it relays one response as the body of another request.
   */
  private static boolean isReadingBody(StackTraceElement[] stack) {
    return Arrays.stream(stack)
            .anyMatch(frame -> BODY_STREAM.matcher(frame.getClassName()).matches())
        && Arrays.stream(stack)
            .noneMatch(frame -> frame.getMethodName().equals("sendRequestEntity"));
  }

  /** Closing would first read a body that may never end. */
  @Override
  protected void discard(R unwanted) {
    abortSwitch.run();
  }

  @Override
  protected CompletableFuture<R> handOver(R wanted) {
    handedOver = download;
    if (download == null) {
      bodyEnded(null);
    }
    return CompletableFuture.completedFuture(wanted);
  }
}
