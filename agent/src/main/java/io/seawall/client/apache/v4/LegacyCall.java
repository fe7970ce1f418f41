package io.seawall.client.apache.v4;

import io.seawall.guard.Guard;
import io.seawall.instrument.hook.Invocation;
import org.apache.http.HttpEntity;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.client.methods.HttpExecutionAware;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.conn.ConnectionReleaseTrigger;
import org.jspecify.annotations.Nullable;

/**
 * A call through {@code DefaultHttpClient} or its kin. It is given the application's own request,
 * so each attempt's abort switch learns of the connection from the hook on the pool.
 */
@SuppressWarnings("deprecation")
final class LegacyCall extends Apache4Call {
  private final HttpRequest request;
  private HttpGet abortSwitch = new HttpGet();

  LegacyCall(Guard guard, Invocation invocation) {
    super(guard, invocation);
    request = (HttpRequest) arguments[1];
  }

  /** Null for any other client, which is guarded further in, and for a call that cannot start. */
  static @Nullable HttpHost targetOf(Invocation invocation) {
    Object client = invocation.receiver();
    Object[] arguments = invocation.arguments();
    if (!(client instanceof org.apache.http.impl.client.AbstractHttpClient)
        || arguments[1] == null) {
      return null;
    }
    return (HttpHost)
        (arguments[0] != null
            ? arguments[0]
            : ((org.apache.http.impl.client.AbstractHttpClient) client)
                .getParams()
                .getParameter("http.default-host"));
  }

  @Override
  protected Runnable prepare(boolean first) {
    if (!first) {
      rewind();
      abortSwitch = new HttpGet();
    }
    return abortSwitch::abort;
  }

  @Override
  protected void abortAlso(Object lease) {
    if (lease instanceof org.apache.http.conn.ClientConnectionRequest) {
      abortSwitch.setConnectionRequest((org.apache.http.conn.ClientConnectionRequest) lease);
    } else {
      abortSwitch.setReleaseTrigger((ConnectionReleaseTrigger) lease);
    }
  }

  @Override
  protected boolean ownsAbortOf(Object abortable) {
    return abortable instanceof HttpExecutionAware;
  }

  @Override
  protected boolean wasCancelledBy(Throwable failure) {
    return isCancelled()
        || (request instanceof HttpUriRequest && ((HttpUriRequest) request).isAborted());
  }

  @Override
  protected HttpResponse sendThroughClient() throws Throwable {
    HttpEntity own = entityOf(request);
    boolean recorded = own != entity;
    if (recorded) {
      ((HttpEntityEnclosingRequest) request).setEntity(entity);
    }
    try {
      return super.sendThroughClient();
    } finally {
      if (recorded) {
        ((HttpEntityEnclosingRequest) request).setEntity(own);
      }
    }
  }
}
