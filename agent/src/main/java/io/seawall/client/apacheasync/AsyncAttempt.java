package io.seawall.client.apacheasync;

import static java.util.Objects.requireNonNull;

import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.Stage;
import io.seawall.guard.Permit;
import io.seawall.guard.Problem;
import io.seawall.instrument.hook.Action;
import io.seawall.jvm.CallerContext;
import io.seawall.policy.destination.Destination;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One sending by an asynchronous Apache client. Its clock stands still while the application's
 * producer or consumer runs, while the producer has nothing to send, and while the consumer wants
 * no more. So no timeout reaches a consumer in the middle of a step.
 */
public abstract class AsyncAttempt extends HttpAttempt<Runnable> {
  private final AsyncCall call;
  private final Object lock = new Object();
  private int stepsInApplication;
  private int writes;
  private boolean sourceIsDry;
  private boolean inputIsWithheld;
  private boolean paused;

  private volatile boolean stopped;
  private volatile boolean waitsForPermit;
  private volatile boolean failedLocally;
  private volatile @Nullable Destination host;
  private volatile @Nullable HeldResponse held;

  protected AsyncAttempt(AsyncCall call, Permit permit) {
    super(call, permit);
    this.call = call;
  }

  /** Ends whatever the client is doing for it, and frees its connection. May be called again. */
  protected abstract void stopExchange();

  /** The application has cancelled, in any mode. */
  @Override
  protected abstract void passOnCancel();

  @Override
  protected final void abort(boolean timedOut) {
    if (timedOut) {
      stop();
      HeldResponse response = held;
      if (response != null) {
        response.end(() -> call.fail(timeoutException()));
      }
    } else {
      passOnCancel();
    }
  }

  /** Not on this thread: a pool has a lock, and runs other calls' callbacks when it is free. */
  private void stop() {
    markStopped();
    permit.guard.callbacks().execute(this::stopExchange);
  }

  /** Stops it on this thread, and fails it. */
  public final void stopNow(Throwable reason) {
    markStopped();
    try {
      stopExchange();
    } finally {
      breaksWith(reason);
    }
  }

  /** From now on no request goes out, and the application hears nothing from the client. */
  final void markStopped() {
    synchronized (lock) {
      stopped = true;
    }
    stopDialing();
  }

  /** {@link #markStopped}, unless it has got its connection meanwhile. */
  protected final boolean markStoppedIfConnecting() {
    synchronized (lock) {
      if (trail.stage() != Stage.CONNECTING) {
        return false;
      }
      stopped = true;
      return true;
    }
  }

  public final boolean isStopped() {
    return stopped || hasTimedOut();
  }

  /**
   * Runs {@code lease} once the attempt has its permit, or else gives {@code refuse} the reason. No
   * thread waits meanwhile, and no rejection comes on the caller's stack.
   *
   * @param to null unless a cache may have led the request away from its destination
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The step handles its own failure.
  public final void whenAdmitted(
      @Nullable Destination to, Action lease, Consumer<Exception> refuse) {
    CompletableFuture<@Nullable Problem> admission = askForAdmission();
    if (admission == null || (admission.isDone() && admission.join() == null)) {
      leaseOrRefuse(to, lease, refuse);
      return;
    }
    waitsForPermit = true;
    CallerContext caller = new CallerContext();
    Runnable step = () -> caller.run(() -> leaseOrRefuse(to, lease, refuse));
    admission.thenRun(() -> permit.guard.callbacks().execute(step));
  }

  private void leaseOrRefuse(@Nullable Destination to, Action lease, Consumer<Exception> refuse) {
    waitsForPermit = false;
    try {
      if (isStopped()) {
        throw call.cancellation();
      } else if (to == null) {
        requireAdmission(true);
      } else {
        reachesFor(to);
      }
      lease.proceed();
    } catch (Throwable thrown) {
      refuse.accept(AsyncCall.asException(thrown));
    }
  }

  final boolean waitsForPermit() {
    return waitsForPermit;
  }

  final boolean wasRejected() {
    return lateRejection() != null;
  }

  /** The client asks its pool for a connection. The host is only needed after the first time. */
  public final void leases(Supplier<Destination> next) {
    Destination to = host == null ? permit.guard.destination : next.get();
    host = to;
    headsFor(to);
    trail.enter(Stage.QUEUED);
  }

  /**
   * A request is about to go out, and must not if this returns false. The lock makes "never sent"
   * certain for an attempt that has been stopped.
   */
  public final boolean startsRequest(String method, String target) {
    synchronized (lock) {
      if (isStopped()) {
        return false;
      }
      failedLocally = false;
      inputIsWithheld(false);
      if (!isTunnel(method)) {
        trail.sends(method, target);
        trail.enter(Stage.EXCHANGING);
      }
      return true;
    }
  }

  /** A request for a tunnel through a proxy is still part of the connect. */
  public static boolean isTunnel(String method) {
    return method.equals("CONNECT");
  }

  /** The deadline header's values for the request that goes out now. */
  public final List<String> deadlineValues(List<String> present) {
    Destination to = host;
    return deadline == null || to == null ? present : deadline.valuesFor(to, present);
  }

  /** A server has answered, perhaps with a redirect or a challenge that only the client sees. */
  public final void serverAnswered(int status, List<String> retryAfter) {
    trail.answered(status, retryAfter);
    if (status / 100 != 2) {
      // The rest of the upload is no longer wanted.
      sourceIsDry(false);
    }
  }

  /**
   * The response that the client would give the application has begun. Returns whether it is held
   * back, and then {@code delivery} gives it to the application if that is wanted after all.
   */
  public final boolean holdsBack(
      int status,
      @Nullable String type,
      boolean hasLength,
      List<String> retryAfter,
      Consumer<byte[]> delivery) {
    if (isStopped() || !answered(status, type, hasLength, retryAfter)) {
      return false;
    }
    HeldResponse response = new HeldResponse(this, delivery);
    held = response;
    response.armAfter(HeldResponse.PATIENCE_NANOS);
    return true;
  }

  public final boolean holdsResponse() {
    return held != null;
  }

  /** Takes part of the body of the response that is held back. */
  public final void keep(ByteBuffer part) {
    if (!isStopped() && !requireNonNull(held).add(part)) {
      stop();
      breaksWith(
          new IOException(
              "seawall: the response with status " + trail.status() + " was too long to keep"));
    }
  }

  final void offerHeld() {
    returned(requireNonNull(held)::deliver);
  }

  /** The client is done. {@code completion} ends the call, if the application has the response. */
  protected final void endsWith(Runnable completion) {
    HeldResponse response = held;
    if (response == null) {
      returned(completion);
    } else {
      response.end(response::deliver);
      offerHeld();
    }
  }

  /** A response that is held back is replaced all the same if its body breaks. */
  protected final void breaksWith(Throwable failure) {
    HeldResponse response = held;
    if (response == null) {
      failed(failure);
    } else {
      response.end(() -> call.failWith(failure));
      offerHeld();
    }
  }

  /** Returns whether the application's code may run. Either way, {@link #leave} must follow. */
  public final boolean enter() {
    synchronized (lock) {
      stepsInApplication++;
      setClock();
    }
    return !isStopped();
  }

  public final void leave() {
    synchronized (lock) {
      stepsInApplication--;
      setClock();
    }
  }

  /** The producer has called the client to write, which with TLS can take long. */
  public final void beginWrite() {
    synchronized (lock) {
      writes++;
      setClock();
    }
  }

  public final void endWrite() {
    synchronized (lock) {
      writes--;
      setClock();
    }
  }

  /** The application's code, such as its producer or an interceptor, has thrown. */
  public final void failsLocally() {
    failedLocally = true;
  }

  public final void sourceIsDry(boolean dry) {
    synchronized (lock) {
      sourceIsDry = dry;
      setClock();
    }
  }

  public final void inputIsWithheld(boolean withheld) {
    synchronized (lock) {
      inputIsWithheld = withheld;
      setClock();
    }
  }

  private void setClock() {
    boolean pause = (stepsInApplication > 0 && writes == 0) || sourceIsDry || inputIsWithheld;
    if (pause && !paused) {
      // Not endWait: a call that left the bulkhead for each chunk would let all the others in.
      endStep();
    } else if (!pause && paused) {
      beginWaitForCallback();
    }
    paused = pause;
  }

  @Override
  protected final boolean isQueued() {
    return trail.stage() == Stage.QUEUED;
  }

  @Override
  protected final Stage stageAt(@Nullable Throwable thrown) {
    return thrown != null && failedLocally ? Stage.LOCAL : trail.stage();
  }

  @Override
  protected final boolean isCertainlyUnsent(Throwable failure) {
    return trail.isBeforeFirstRequest();
  }

  @Override
  protected final CompletableFuture<Runnable> handOver(Runnable wanted) {
    HeldResponse response = held;
    if (response == null) {
      bodyEnded(null);
      return CompletableFuture.completedFuture(wanted);
    }
    beginWaitForCallback();
    return response.outcome.whenComplete((step, never) -> bodyEnded(null));
  }

  @Override
  protected final void discard(Runnable unwanted) {
    HeldResponse response = held;
    if (response != null && !response.outcome.isDone()) {
      stop();
    }
  }
}
