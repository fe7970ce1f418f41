package io.seawall.client.apacheasync.v5;

import static java.util.Objects.requireNonNull;

import io.seawall.client.NamedField;
import io.seawall.client.apache.v5.ContextState;
import io.seawall.client.apache.v5.Headers;
import io.seawall.client.apacheasync.AsyncAttempt;
import io.seawall.client.apacheasync.AsyncCall;
import io.seawall.client.apacheasync.Origin;
import io.seawall.client.http.Canned;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.instrument.hook.Invocation;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.client5.http.async.AsyncExecChain.Scope;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.impl.IncomingEntityDetails;
import org.apache.hc.core5.http.message.BasicHttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.support.BasicRequestBuilder;
import org.apache.hc.core5.reactor.IOReactorStatus;
import org.jspecify.annotations.Nullable;

/**
 * One request, in front of the client's chain of interceptors. The client's callback at that place
 * ends the application's producer, consumer and future, and we call it once.
 */
final class Call5 extends AsyncCall {
  /** From HttpCore 5.3 on, a context keeps this in a field, and no longer in an attribute. */
  private static final NamedField RESPONSE = new NamedField("response");

  final Scope scope;
  final @Nullable AsyncEntityProducer body;
  final AsyncExecCallback application;
  private final CloseableHttpAsyncClient client;
  private final Object[] arguments;
  private final String path;

  /** As the application made it. The chain changes the one that it is given. */
  private final HttpRequest request;

  private final @Nullable ContextState context;

  /** Null if there can be no retry. */
  final @Nullable Added5 added;

  /** Whether its first attempt needs a permit only once the client's cache has missed. */
  final boolean asksCacheFirst;

  Call5(Guard guard, Invocation invocation, Origin origin, String path) {
    super(guard, invocation, origin, isRepeatable(invocation.arguments()[1]));
    this.path = path;
    client = (CloseableHttpAsyncClient) invocation.receiver();
    arguments = invocation.arguments();
    body = (AsyncEntityProducer) arguments[1];
    scope = (Scope) arguments[2];
    application = (AsyncExecCallback) arguments[arguments.length - 1];
    HttpRequest given = (HttpRequest) arguments[0];
    request = guard.mayRetry() ? copyOf(given) : given;
    context = guard.mayRetry() ? new ContextState(scope.clientContext) : null;
    added = guard.mayRetry() ? new Added5(request, given, scope.clientContext) : null;
    asksCacheFirst =
        (given.getMethod().equals("GET") || given.getMethod().equals("HEAD"))
            && guard.enforces()
            && Adapter5.hasCache(client);
    scope.cancellableDependency.setDependency(
        () -> {
          cancel();
          return true;
        });
  }

  private static boolean isRepeatable(@Nullable Object body) {
    return body == null || ((AsyncEntityProducer) body).isRepeatable();
  }

  private static HttpRequest copyOf(HttpRequest request) {
    return BasicRequestBuilder.copy(request).build();
  }

  /** The chain's arguments for one attempt. */
  Object[] argumentsFor(Attempt5 attempt, Scope own, @Nullable Producer5 producer, boolean first) {
    @Nullable Object[] copy = arguments.clone();
    if (!first) {
      copy[0] = copyOf(request);
      requireNonNull(context).restore();
    }
    copy[1] = producer;
    copy[2] = own;
    copy[copy.length - 1] = attempt;
    return copy;
  }

  /** Gives the application a whole response from memory. */
  void deliver(HttpResponse response, @Nullable EntityDetails details, byte[] bytes) {
    try {
      scope.clientContext.setAttribute(HttpCoreContext.HTTP_RESPONSE, response);
      RESPONSE.set(scope.clientContext, response);
      AsyncDataConsumer consumer = application.handleResponse(response, details);
      if (consumer != null) {
        consumer.consume(ByteBuffer.wrap(bytes));
        consumer.streamEnd(null);
      }
    } catch (HttpException | IOException | RuntimeException fromConsumer) {
      fail(fromConsumer);
      return;
    }
    application.completed();
  }

  @Override
  protected CompletableFuture<Runnable> respond(Canned canned) {
    HttpResponse response = new BasicHttpResponse(canned.status, Canned.REASON_PHRASE);
    response.setVersion(HttpVersion.HTTP_1_1);
    canned.headers.forEach(response::addHeader);
    EntityDetails details =
        canned.hasBody ? new IncomingEntityDetails(response, canned.body.length) : null;
    return CompletableFuture.completedFuture(() -> deliver(response, details, canned.body));
  }

  @Override
  protected boolean mayUseCache() {
    return asksCacheFirst || mayWait;
  }

  @Override
  protected void fail(Exception failure) {
    application.failed(failure);
  }

  @Override
  public boolean isClosed() {
    return client.getStatus().compareTo(IOReactorStatus.ACTIVE) > 0;
  }

  @Override
  protected AsyncAttempt attemptUnder(Permit permit, boolean first) {
    return new Attempt5(this, permit, first);
  }

  @Override
  protected String method() {
    return request.getMethod();
  }

  @Override
  protected String path() {
    return path;
  }

  @Override
  protected @Nullable String header(String name) {
    return joined(Headers.valuesOf(request, name));
  }

  /** What the client gives a consumer whose wait for a connection is cancelled. */
  @Override
  protected Throwable cancellation() {
    return new InterruptedIOException();
  }
}
