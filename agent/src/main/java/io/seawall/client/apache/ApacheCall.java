package io.seawall.client.apache;

import static java.util.Objects.requireNonNull;

import io.seawall.client.http.DeadlineHeader;
import io.seawall.client.http.HttpAttempt;
import io.seawall.client.http.HttpCall;
import io.seawall.client.http.HttpThread;
import io.seawall.client.http.Trail;
import io.seawall.guard.Guard;
import io.seawall.guard.Permit;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Invocation;
import io.seawall.jvm.Privileged;
import io.seawall.policy.destination.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call through either version. Each attempt has an abort switch of its own, so the
 * application's request is never left aborted by us, and its own abort can be told from ours.
 *
 * @param <R> the client's response
 */
public abstract class ApacheCall<R> extends HttpCall<R> {
  /** The receiver of the hooked method: the client, or in version 4 the start of its chain. */
  protected final Object client;

  /** A copy of that method's arguments, which {@link #prepare} may change. */
  protected final Object[] arguments;

  private @Nullable ApacheUpload upload;
  private volatile @Nullable ApacheAttempt<R> latest;

  protected ApacheCall(Guard guard, Invocation invocation) {
    super(guard, invocation);
    client = invocation.receiver();
    arguments = invocation.arguments().clone();
  }

  /**
   * The guard for a request, or null to leave it alone.
   *
   * @param target the request's target, which may be absolute and have a query
   */
  public static @Nullable Guard guardFor(
      Routes routes, String scheme, String host, int port, String method, @Nullable String target) {
    HttpThread.beginsRequest(method);
    return routes
        .to(Destination.http(scheme, host, port))
        .guard(method, target == null ? "/" : pathOf(target), null);
  }

  /** The path in a request line's target, which may be a whole URL. */
  public static String pathOf(String target) {
    String path = Trail.withoutQuery(target);
    int authority = path.startsWith("/") ? -1 : path.indexOf("://");
    if (authority >= 0) {
      int start = path.indexOf('/', authority + "://".length());
      return start < 0 ? "/" : path.substring(start);
    }
    return path.startsWith("/") ? path : "/" + path;
  }

  /** Readies an attempt. The result aborts it, from any thread, and frees its pooled connection. */
  protected abstract Runnable prepare(boolean first);

  /** Calls the client with what {@link #prepare} made. */
  protected R sendThroughClient() throws Throwable {
    return asResponse(requireNonNull(callClient(client, arguments)));
  }

  /**
   * The request's method. Null if the request is of the other HttpClient version, as one that an
   * interceptor sends may be.
   */
  protected abstract @Nullable String methodSent(Object request);

  /** The request's path. The default suits a client in which an interceptor cannot send another. */
  protected String pathSent(Object request) {
    return path();
  }

  /** Gives a request, as it goes out after the client's interceptors, the deadline header. */
  protected abstract void addDeadline(Object request, DeadlineHeader deadline, Destination host);

  protected abstract Destination targetOfRouteIn(Object[] leaseArguments);

  @SuppressWarnings("unchecked") // The hooked methods return this version's response.
  final R asResponse(Object response) {
    return (R) response;
  }

  /** Offers a wait for a connection, and then the connection, to the attempt's abort switch. */
  protected void abortAlso(Object lease) {}

  protected boolean ownsAbortOf(Object request) {
    return false;
  }

  /** Whether the caching module is there, as seen from one version's adapter. */
  protected static boolean hasCache(Class<?> adapter, String cachingStage) {
    try {
      Class.forName(cachingStage, false, Privileged.loaderOf(adapter));
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  protected abstract int status(R response);

  protected abstract List<String> headers(R response, String name);

  /** Puts the body under the attempt's clock. Returns null if none is still to come. */
  protected abstract @Nullable Download watchBody(R response, ApacheAttempt<R> owner);

  /** Returns null if no retry could need a copy of this body. */
  protected final @Nullable ApacheUpload record(boolean isRepeatable) {
    upload = isRepeatable || !guard.mayRetry() ? null : new ApacheUpload();
    return upload;
  }

  /** The application has aborted its request, or reset it to release the connection. */
  public final boolean abortedByApplication() {
    ApacheAttempt<R> running = latest;
    if (running != null) {
      running.released();
    }
    cancel();
    return true;
  }

  @Override
  protected final boolean canSendAgain() {
    return upload == null || upload.canRepeat();
  }

  @Override
  protected final HttpAttempt<R> newAttempt(Permit permit, boolean first) {
    if (upload != null) {
      upload.newAttempt();
    }
    ApacheAttempt<R> created = new ApacheAttempt<>(this, permit, prepare(first));
    latest = created;
    return created;
  }

  @Override
  protected final Throwable interruption(InterruptedException interrupt) {
    Thread.currentThread().interrupt();
    return cancellation();
  }
}
