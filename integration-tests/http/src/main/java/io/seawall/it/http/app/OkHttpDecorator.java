package io.seawall.it.http.app;

import java.io.IOException;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Request;
import okhttp3.Response;
import okio.Timeout;

/** A layer such as a tracing library puts around a call. */
final class OkHttpDecorator implements Call {
  private final Call inner;

  OkHttpDecorator(Call inner) {
    this.inner = inner;
  }

  @Override
  public Response execute() throws IOException {
    return inner.execute();
  }

  @Override
  public void enqueue(Callback callback) {
    inner.enqueue(callback);
  }

  @Override
  public Call clone() {
    return new OkHttpDecorator(inner.clone());
  }

  @Override
  public Request request() {
    return inner.request();
  }

  @Override
  public void cancel() {
    inner.cancel();
  }

  @Override
  public boolean isExecuted() {
    return inner.isExecuted();
  }

  @Override
  public boolean isCanceled() {
    return inner.isCanceled();
  }

  @Override
  public Timeout timeout() {
    return inner.timeout();
  }
}
