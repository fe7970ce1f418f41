package io.seawall.client.apacheasync.v5;

import io.seawall.client.apache.v5.Headers;
import io.seawall.client.apacheasync.AsyncAttempt;
import io.seawall.guard.Outcome;
import io.seawall.guard.Permit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.client5.http.async.AsyncExecChain.Scope;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.core5.concurrent.ComplexFuture;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.jspecify.annotations.Nullable;

/** One pass through the client's chain, with its redirects, logins and its own retries. */
final class Attempt5 extends AsyncAttempt implements AsyncExecCallback {
  final Call5 call;
  final Runtime5 runtime;
  private final boolean first;
  private volatile boolean wasSentOn;

  /** Of the type that the client uses, so that a cancel does just what it does with no agent. */
  private final ComplexFuture<Object> cancellable = new ComplexFuture<>(null);

  Attempt5(Call5 call, Permit permit, boolean first) {
    super(call, permit);
    this.call = call;
    this.first = first;
    runtime = new Runtime5(this, call.scope.execRuntime.fork());
  }

  @Override
  protected void send() {
    if (!call.isOnCallersStack() && call.isClosed()) {
      breaksWith(new CancellationException("Request execution cancelled"));
      return;
    }
    Scope given = call.scope;
    Scope own =
        new Scope(
            given.exchangeId,
            given.route,
            given.originalRequest,
            cancellable,
            given.clientContext,
            runtime.asSeenByTheChain(),
            given.scheduler,
            new AtomicInteger(1));
    trail.interceptorsBegin();
    try {
      Producer5 producer = call.body == null ? null : new Producer5(this, call.body, call.upload);
      call.giveToClient(call.argumentsFor(this, own, producer, first));
    } catch (RuntimeException | Error thrown) {
      if (call.isOnCallersStack()) {
        throw thrown;
      }
      giveUp(thrown);
    } catch (Throwable thrown) {
      giveUp(thrown);
    } finally {
      trail.interceptorsEnd();
    }
  }

  /** The interceptors that run on the caller's thread are done. */
  void reachesPool(HttpRoute route) {
    if (first && call.added != null) {
      call.added.note(route);
    } else if (call.added != null && !call.added.areFor(route)) {
      isSentOn();
    }
  }

  /** A redirect or a challenge: the client chooses the headers of what follows. */
  void isSentOn() {
    wasSentOn = true;
  }

  void completeHeaders(HttpRequest outgoing) {
    if (!first && !wasSentOn && call.added != null) {
      call.added.restoreIn(outgoing);
    }
  }

  @Override
  public void handleInformationResponse(HttpResponse response) throws HttpException, IOException {
    try {
      if (enter()) {
        call.application.handleInformationResponse(response);
      }
    } finally {
      leave();
    }
  }

  @Override
  public @Nullable AsyncDataConsumer handleResponse(
      HttpResponse response, @Nullable EntityDetails details) throws HttpException, IOException {
    if (holdsBack(
        response.getCode(),
        details == null ? null : details.getContentType(),
        response.containsHeader(HttpHeaders.CONTENT_LENGTH),
        Headers.valuesOf(response, HttpHeaders.RETRY_AFTER),
        body -> call.deliver(response, details, body))) {
      return new Holder();
    }
    try {
      if (!enter() || (details == null && !bodyEnded(null))) {
        return null;
      }
      AsyncDataConsumer consumer = call.application.handleResponse(response, details);
      return consumer == null ? null : new Consumer5(this, consumer);
    } finally {
      leave();
    }
  }

  @Override
  public void completed() {
    if (isStopped()) {
      return;
    }
    runtime.release(holdsResponse());
    endsWith(call.application::completed);
  }

  @Override
  public void failed(Exception cause) {
    giveUp(cause);
  }

  private void giveUp(Throwable cause) {
    if (!isStopped()) {
      runtime.discard();
      breaksWith(cause);
    }
  }

  @Override
  protected void stopExchange() {
    runtime.stop();
  }

  /**
   * The client's own cancel misses an exchange on a reused connection, such as that of a retry. It
   * is left to the client where nothing may change, or the application wants the exchange to go on.
   */
  @Override
  protected void passOnCancel() {
    // Later versions leave it null in a client that was given none.
    RequestConfig config = call.scope.clientContext.getRequestConfig();
    if (!permit.guard.enforces() || (config != null && !config.isHardCancellationEnabled())) {
      permit.end(Outcome.IGNORED);
      cancellable.cancel();
      return;
    }
    stopNow(call.cancellation());
  }

  private final class Holder implements AsyncDataConsumer {
    @Override
    public void updateCapacity(CapacityChannel channel) throws IOException {
      channel.update(Short.MAX_VALUE);
    }

    @Override
    public void consume(ByteBuffer source) {
      keep(source);
    }

    @Override
    public void streamEnd(@Nullable List<? extends Header> trailers) {}

    @Override
    public void releaseResources() {}
  }
}
