package io.seawall.client.okhttp.adapter;

import static java.util.Objects.requireNonNull;

import io.seawall.client.http.Try;
import io.seawall.guard.Attempt;
import io.seawall.hook.Invocation;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Connection;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/** One sending by OkHttp. */
final class OkHttpTry extends Try<Response> implements Callback {
  final Call call;
  private final OkHttpExchange exchange;

  /** Null until a request starts to go out. */
  private volatile @Nullable Connection connection;

  /** The thread that is sending the request or awaiting the headers. */
  private volatile @Nullable Thread sender;

  OkHttpTry(OkHttpExchange exchange, Attempt attempt, Call call) {
    super(exchange, attempt);
    this.exchange = exchange;
    this.call = call;
  }

  @Override
  protected void send() {
    Object response;
    try {
      response =
          exchange.isAsynchronous() ? exchange.callClient(call, this) : exchange.callClient(call);
    } catch (Throwable thrown) {
      if (exchange.isAsynchronous() && exchange.isOnCallersStack()) {
        throw (RuntimeException) thrown;
      }
      failed(thrown);
      return;
    }
    if (response != null) {
      arrived((Response) response);
    }
  }

  @Override
  public void onResponse(Call answered, Response response) throws IOException {
    try {
      arrived(response);
    } catch (OkHttpExchange.CallbackFailure fromApplication) {
      throw requireNonNull(fromApplication.getCause());
    }
  }

  @Override
  public void onFailure(Call failed, IOException failure) {
    failed(failure);
  }

  void connecting(Request request) {
    exchange.upload.reachedNetwork(request.body());
  }

  void transmitting(Request request, @Nullable Connection over) throws IOException {
    // Set before the check, so that either we stop here or the timeout knows that we went on.
    sender = Thread.currentThread();
    connection = over;
    if (hasTimedOut()) {
      throw new IOException("Canceled");
    }
    exchange.sending(request.method());
    progress();
  }

  void transmitted() {
    sender = null;
  }

  @Nullable Object writeBody(Invocation invocation) throws Throwable {
    return exchange.upload.write(invocation, this);
  }

  @Override
  protected void abort(boolean timedOut) {
    Connection used = connection;
    if (timedOut && used != null && used.protocol() != Protocol.HTTP_1_1) {
      SharedConnection shared = new SharedConnection(used, attempt.guard.watchdog);
      shared.retire();
      Thread sending = sender;
      if (sending != null) {
        shared.closeIfStuck(sending, () -> sender != null);
      }
    }
    exchange.state.abort(call);
  }

  @Override
  protected boolean isCertainlyUnsent(Throwable failure) {
    return connection == null;
  }

  @Override
  protected void discard(Response unwanted) {
    if (unwanted.body() != null) {
      unwanted.close();
    }
  }

  @Override
  protected CompletableFuture<Response> handOver(Response wanted) {
    ResponseBody body = wanted.body();
    if (body == null || body.contentLength() == 0 || wanted.code() == SWITCHING_PROTOCOLS) {
      bodyEnded(null);
      return CompletableFuture.completedFuture(wanted);
    }
    return CompletableFuture.completedFuture(
        wanted.newBuilder().body(new TimedBody(body, this)).build());
  }

  private void arrived(Response response) {
    if (!hasTimedOut()) {
      answered(response.code(), response.header("Content-Type"), response.headers("Retry-After"));
    }
    returned(response);
  }
}
