package io.seawall.client.apacheasync.v4;

import static java.util.Objects.requireNonNull;

import io.seawall.client.apache.ApacheCall;
import io.seawall.client.apacheasync.AsyncHooks;
import io.seawall.client.apacheasync.Origin;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Routes;
import io.seawall.jvm.log.Log;
import java.io.IOException;
import org.apache.http.HttpException;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.RequestLine;
import org.apache.http.nio.ContentEncoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.protocol.HttpAsyncRequestProducer;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/**
 * The application's producer, which has been asked for its request already. It is never asked
 * twice, since that may open a file or use up a token.
 */
class Generated implements HttpAsyncRequestProducer {
  private static final String ZERO_COPY =
      "org.apache.http.nio.client.methods.BaseZeroCopyRequestProducer";

  final HttpAsyncRequestProducer application;
  private @Nullable HttpHost target;
  private @Nullable HttpRequest request;
  private @Nullable Exception failure;

  Generated(HttpAsyncRequestProducer application) {
    this.application = application;
    try {
      target = application.getTarget();
      request = application.generateRequest();
    } catch (HttpException | IOException | RuntimeException e) {
      failure = e;
    }
  }

  /** The same producer, with this request. */
  Generated(Generated first, HttpRequest request) {
    application = first.application;
    target = first.target;
    this.request = request;
  }

  /** Null if the request is to be left alone, as is one that the client will refuse. */
  final @Nullable Guard guard(Origin origin, Routes routes) {
    if (request == null) {
      return null;
    }
    HttpHost host = target;
    if (host == null) {
      // The client's route planner may have a default.
      Log.unprotected("calls through " + AsyncHooks.VERSION_4 + " with no host are not protected");
      return null;
    }
    RequestLine line = request.getRequestLine();
    return origin.guard(
        routes, Adapter4.destinationOf(host), line.getMethod(), ApacheCall.pathOf(line.getUri()));
  }

  /** The library's zero-copy producers say that they can, but close their file at its end. */
  final boolean canStartOver() {
    for (Class<?> type = application.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().equals(ZERO_COPY)) {
        return false;
      }
    }
    return isRepeatable();
  }

  final HttpRequest request() {
    return requireNonNull(request);
  }

  @Override
  public final @Nullable HttpHost getTarget() {
    return target;
  }

  @Override
  public final @Nullable HttpRequest generateRequest() throws IOException, HttpException {
    if (failure instanceof IOException) {
      throw (IOException) failure;
    } else if (failure instanceof HttpException) {
      throw (HttpException) failure;
    } else if (failure != null) {
      throw (RuntimeException) failure;
    }
    return request;
  }

  @Override
  public void produceContent(ContentEncoder encoder, IOControl control) throws IOException {
    application.produceContent(encoder, control);
  }

  @Override
  public void requestCompleted(HttpContext context) {
    application.requestCompleted(context);
  }

  @Override
  public final boolean isRepeatable() {
    return application.isRepeatable();
  }

  @Override
  public void resetRequest() throws IOException {
    application.resetRequest();
  }

  @Override
  public void failed(Exception cause) {
    application.failed(cause);
  }

  @Override
  public void close() throws IOException {
    application.close();
  }
}
