package io.seawall.client.apacheasync;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.call.ThreadContext;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.HttpCall;
import io.seawall.client.http.OpenCalls;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Target;
import io.seawall.policy.settings.FallbackSettings;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One request to an asynchronous Apache client. A response goes to the application's consumer as it
 * arrives, so the engine's result is only the step that completes the call.
 */
public abstract class AsyncCall extends HttpCall<Runnable> {
  /** As long as HttpClient 5 waits for its own exchanges. */
  private static final int GRACEFUL_CLOSE_SECONDS = 5;

  private static final List<Integer> DEAD_NODE_STATUSES = Arrays.asList(502, 503, 504);

  private static final OpenCalls.Index<AsyncCall> OPEN = new OpenCalls.Index<>();

  public final Upload upload;

  /**
   * Whether it may have to wait for its permit. It then does so in front of the client's pool, so
   * that interceptors still run on the caller's thread, and find its login or tenant there.
   */
  public final boolean mayWait;

  private final Origin origin;
  private final Target real;
  private final Object client;
  private final @Nullable OpenCalls<AsyncCall> open;

  /** For the set of open calls. An object's first identity hash costs a call into the JVM. */
  private final int hash = ThreadLocalRandom.current().nextInt();

  private volatile @Nullable AsyncAttempt latest;
  private volatile boolean hasEnded;

  protected AsyncCall(Guard guard, Invocation invocation, Origin origin, boolean repeatable) {
    super(guard, invocation);
    this.origin = origin;
    real = invocation.target();
    client = invocation.receiver();
    upload = new Upload(repeatable, guard.mayRetry());
    open = guard.enforces() ? OPEN.of(client) : null;
    mayWait = guard.enforces() && (guard.isBreaking() || guard.hasMaxWait());
  }

  /** The client has closed. {@code endsExchanges} is false if it runs on another's I/O threads. */
  public static void closed(Object client, boolean endsExchanges) {
    for (AsyncCall call : OPEN.of(client).all()) {
      if (call.waitsInSeawall()) {
        call.withdraw();
      } else if (endsExchanges) {
        new Closing(call).armAfter(Closing.GRACE_NANOS);
      }
    }
  }

  /** A graceful close lets requests finish, so it waits for those that the client cannot see. */
  public static void awaitHeldIn(Object client) {
    OpenCalls<AsyncCall> calls = OPEN.of(client);
    CountDownLatch none = new CountDownLatch(1);
    if (calls.all().stream().anyMatch(AsyncCall::waitsInSeawall)
        && calls.closeLater(none::countDown)) {
      try {
        none.await(GRACEFUL_CLOSE_SECONDS, SECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean waitsInSeawall() {
    AsyncAttempt running = latest;
    return isHeld() || (running != null && running.waitsForPermit());
  }

  /** Whether the application has closed the client. */
  public abstract boolean isClosed();

  protected abstract AsyncAttempt attemptUnder(Permit permit, boolean first);

  @Override
  protected abstract Throwable cancellation();

  /** Ends the call for the application. */
  protected abstract void fail(Exception failure);

  /** Starts the call, in the place of the hooked method. */
  public final void begin(Invocation invocation) {
    if (open != null) {
      open.add(this);
    }
    try {
      enqueue(this::ended);
    } catch (RuntimeException | Error thrown) {
      forget();
      // Once the client has the request, running the real method again would double it.
      if (latest != null) {
        invocation.deliberate(thrown);
      }
      throw thrown;
    }
  }

  /**
   * Runs the client's real method. Unlike {@link #callClient}, this leaves the hook at work for a
   * request that a callback makes on this thread.
   */
  public final void giveToClient(Object... arguments) throws Throwable {
    real.invoke(client, arguments);
  }

  final void endIfForgotten() {
    AsyncAttempt running = latest;
    if (running != null && !hasEnded) {
      running.markStopped();
      running.breaksWith(new IOException("The client has been closed"));
    }
  }

  @Override
  protected final HttpAttempt<Runnable> newAttempt(Permit permit, boolean first) {
    AsyncAttempt next = attemptUnder(permit, first);
    latest = next;
    return next;
  }

  @Override
  protected final @Nullable Deadline requestsDeadline(ThreadContext thread) {
    return origin.deadline;
  }

  @Override
  protected final boolean canSendAgain() {
    return upload.canRepeat() && !isClosed() && !SearchPaths.isScroll(path());
  }

  /** A call that may wait is admitted late too, as if it had a cache. */
  @Override
  protected boolean mayUseCache() {
    return mayWait;
  }

  @Override
  protected final boolean hasBodyHandler() {
    return true;
  }

  @Override
  protected final boolean wasCancelledBy(Throwable failure) {
    return isCancelled() || isClosed();
  }

  private void ended(@Nullable Runnable completion, @Nullable Throwable failure) {
    forget();
    AsyncAttempt last = latest;
    // Also if a fallback answers, since a 503 would send the request on as well.
    if (last != null && last.hasTimedOut()) {
      origin.timedOut(last, method(), path());
    }
    if ((last == null || last.wasRejected() || wasCutShort(last))
        && isMistakenForADeadNode(failure)) {
      origin.excuseNode();
    }
    if (failure == null) {
      requireNonNull(completion).run();
    } else {
      failWith(failure);
    }
  }

  /** Or else any caller could have the client shun its nodes, by asking for a short deadline. */
  private boolean wasCutShort(AsyncAttempt last) {
    Deadline deadline = last.permit.deadline();
    return last.hasTimedOut()
        && deadline != null
        && deadline.cutShort(last.permit.start(), guard.watchdog.now());
  }

  /** An open breaker or an injected fault does mean a dead node. */
  private boolean isMistakenForADeadNode(@Nullable Throwable failure) {
    if (isCancelled() || guard.isBreaking() || guard.policy.fault != null) {
      return false;
    }
    FallbackSettings fallback = guard.policy.fallback;
    return failure != null || (fallback != null && DEAD_NODE_STATUSES.contains(fallback.status));
  }

  final void failWith(Throwable failure) {
    fail(asException(failure));
  }

  static Exception asException(Throwable failure) {
    return failure instanceof Exception ? (Exception) failure : new ExecutionException(failure);
  }

  @Override
  public final int hashCode() {
    return hash;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other;
  }

  private void forget() {
    hasEnded = true;
    if (open != null) {
      open.remove(this);
    }
  }
}
