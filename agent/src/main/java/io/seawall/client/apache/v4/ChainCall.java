package io.seawall.client.apache.v4;

import io.seawall.guard.Guard;
import io.seawall.instrument.hook.Invocation;
import java.net.URI;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.client.methods.HttpRequestWrapper;
import org.jspecify.annotations.Nullable;

/**
 * A call through a client from {@code HttpClients} or the builder. The request here is already the
 * client's own copy, which still leads interceptors to the application's object.
 */
final class ChainCall extends Apache4Call {
  private static final boolean HAS_CACHE =
      hasCache(ChainCall.class, "org.apache.http.impl.client.cache.CachingExec");

  private final HttpRequestWrapper request;
  private final @Nullable URI uri;

  ChainCall(Guard guard, Invocation invocation) {
    super(guard, invocation);
    request = (HttpRequestWrapper) arguments[1];
    uri = request.getURI();
  }

  @Override
  protected boolean mayUseCache() {
    return HAS_CACHE && (method().equals("GET") || method().equals("HEAD"));
  }

  @Override
  protected Runnable prepare(boolean first) {
    if (!first) {
      request.setURI(uri);
      rewind();
    }
    if (request instanceof HttpEntityEnclosingRequest) {
      ((HttpEntityEnclosingRequest) request).setEntity(entity);
    }
    HttpGet abortSwitch = new HttpGet();
    arguments[3] = abortSwitch;
    return abortSwitch::abort;
  }
}
