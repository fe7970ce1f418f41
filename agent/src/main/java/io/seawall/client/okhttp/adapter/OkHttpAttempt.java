package io.seawall.client.okhttp.adapter;

import static io.seawall.jvm.HelperPools.LATE_CALLS;
import static java.util.Objects.requireNonNull;

import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.Stage;
import io.seawall.client.socket.Habit;
import io.seawall.guard.Permit;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.CallerContext;
import io.seawall.policy.destination.Destination;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Connection;
import okhttp3.Interceptor;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okhttp3.internal.http.RealResponseBody;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** One sending by OkHttp. */
final class OkHttpAttempt extends HttpAttempt<Response> implements Callback {
  final Call realCall;
  private final OkHttpCall call;
  private final CountDownLatch released = new CountDownLatch(1);

  private volatile boolean leftQueue;
  private volatile boolean racesConnects;
  private volatile @Nullable NetworkBody body;

  /** It has the settings of the latest connect. */
  private volatile Interceptor.@Nullable Chain connectingChain;

  /** Null until it has one. */
  private volatile @Nullable Connection connection;

  /** The thread that is sending the request or awaiting the headers. */
  private volatile @Nullable Thread sender;

  OkHttpAttempt(OkHttpCall call, Permit permit, Call realCall) {
    super(call, permit);
    this.call = call;
    this.realCall = realCall;
  }

  @Override
  protected void send() {
    trail.enter(Stage.QUEUED);
    if (call.missedDispatcher()) {
      CallerContext context = new CallerContext();
      LATE_CALLS.execute(() -> context.run(this::sendWithoutDispatcher));
      return;
    }
    Object response;
    try {
      response =
          call.isAsynchronous() ? call.callClient(realCall, this) : call.callClient(realCall);
    } catch (Throwable thrown) {
      if (call.isAsynchronous() && call.isOnCallersStack()) {
        throw (RuntimeException) thrown;
      }
      failed(thrown);
      return;
    }
    if (response != null) {
      arrived((Response) response);
    }
  }

  private void sendWithoutDispatcher() {
    Response response;
    try {
      response = realCall.execute();
    } catch (IOException | RuntimeException | Error thrown) {
      failed(thrown);
      return;
    }
    arrived(response);
  }

  @Override
  public void onResponse(Call answered, Response response) throws IOException {
    try {
      arrived(response);
    } catch (OkHttpCall.CallbackFailure fromApplication) {
      throw requireNonNull(fromApplication.getCause());
    }
    holdThreadAfterTimeout();
  }

  @Override
  public void onFailure(Call failed, IOException failure) {
    if (!leftQueue) {
      // The dispatcher has turned it away.
      trail.enter(Stage.LOCAL);
    }
    failed(failure);
    holdThreadAfterTimeout();
  }

  /**
   * The callback for a timeout runs on a thread of ours. The dispatcher's thread waits for it, or
   * else the executor could terminate and the JVM exit meanwhile.
   */
  private void holdThreadAfterTimeout() {
    if (leftQueue && hasTimedOut()) {
      try {
        released.await();
      } catch (InterruptedException shutdownNow) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The callback has returned, or a retry follows. */
  void releaseThread() {
    released.countDown();
  }

  /** An interceptor begins. From the network interceptors on, the call has a connection. */
  void running(@Nullable Connection over) throws IOException {
    if (!leftQueue) {
      leftQueue = true;
      call.startCallTimeout();
      // It timed out in the queue and counts as unsent, so no interceptor may send it now.
      if (hasTimedOut()) {
        throw new IOException("Canceled");
      }
      trail.interceptorsBegin();
    }
    if (over != null) {
      connection = over;
      trail.enter(Stage.LOCAL);
    }
  }

  void connecting(Interceptor.Chain chain) throws Throwable {
    connectingChain = chain;
    Request request = chain.request();
    try {
      reachesFor(Destination.http(request.url().host(), request.url().port()));
    } catch (IOException rejection) {
      throw new Unrecoverable(rejection);
    }
    call.upload.reachedNetwork(request.body());
    trail.enter(Stage.CONNECTING);
  }

  void racesConnects() {
    racesConnects = true;
  }

  @Override
  public Habit habit() {
    Interceptor.Chain chain = requireNonNull(connectingChain);
    if (racesConnects || !LaterApi.usesSystemDns(chain, call.client)) {
      return Habit.CHOOSES_ITSELF;
    }
    return LaterApi.retriesOnConnectionFailure(chain, call.client)
        ? Habit.MOVES_ON
        : Habit.GIVES_UP;
  }

  @Override
  public boolean triesEveryAddress() {
    return habit() == Habit.MOVES_ON;
  }

  void transmitting(Request request) throws IOException {
    // Set before the check, so that either we stop here or the timeout knows that we went on.
    sender = Thread.currentThread();
    trail.enter(Stage.EXCHANGING);
    call.upload.declares(request.header("Content-Length"));
    if (hasTimedOut()) {
      throw new IOException("Canceled");
    }
    trail.sends(request.method(), request.url().encodedPath());
    progress();
  }

  /** A server's response, before any interceptor has seen it. */
  Response received(Response response) {
    trail.answered(response.code(), response.headers("Retry-After"));
    trail.enter(Stage.LOCAL);
    ResponseBody sent = response.body();
    if (!(sent instanceof RealResponseBody)
        || sent.contentLength() == 0
        || response.code() == SWITCHING_PROTOCOLS) {
      body = null;
      return response;
    }
    NetworkBody source = new NetworkBody(sent.source(), this);
    body = source;
    String type = response.header("Content-Type");
    return response
        .newBuilder()
        .body(new RealResponseBody(type, sent.contentLength(), Okio.buffer(source)))
        .build();
  }

  void transmitted() {
    sender = null;
  }

  @Nullable Object writeBody(Invocation invocation) throws Throwable {
    return call.upload.write(invocation, this);
  }

  @Override
  protected WaitPhase phaseWhenQueued() {
    return WaitPhase.QUEUE;
  }

  @Override
  protected boolean isQueued() {
    return trail.stage() == Stage.QUEUED;
  }

  @Override
  protected boolean getsASpan() {
    return true;
  }

  @Override
  protected void abort(boolean timedOut) {
    stopDialing();
    Connection used = connection;
    if (timedOut && used != null && used.protocol() != Protocol.HTTP_1_1) {
      SharedConnection shared = new SharedConnection(used, permit.guard.watchdog);
      shared.retire();
      Thread sending = sender;
      if (sending != null) {
        shared.closeIfStuck(sending, () -> sender != null);
      } else if (trail.stage() == Stage.LOCAL) {
        shared.cancelsBetweenStreams();
      }
    }
    call.state.abort(realCall);
  }

  @Override
  protected boolean isCertainlyUnsent(Throwable failure) {
    // An asynchronous timeout does not wait to see what an interceptor makes of our cancel.
    boolean mayBeHandedOn = leftQueue && !call.client.interceptors().isEmpty();
    return trail.provesUnsent(failure)
        || (hasTimedOut() && !mayBeHandedOn && trail.isBeforeFirstRequest());
  }

  @Override
  protected void discard(Response unwanted) {
    if (unwanted.body() != null) {
      unwanted.close();
    }
  }

  @Override
  protected CompletableFuture<Response> handOver(Response wanted) {
    NetworkBody source = body;
    if (source == null || !source.handOver()) {
      bodyEnded(null);
    }
    return CompletableFuture.completedFuture(wanted);
  }

  private void arrived(Response response) {
    if (!hasTimedOut()) {
      answered(
          response.code(),
          response.header("Content-Type"),
          response.header("Content-Length") != null,
          response.headers("Retry-After"));
    }
    returned(response);
  }
}
