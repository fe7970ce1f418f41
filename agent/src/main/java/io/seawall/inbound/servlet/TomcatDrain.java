package io.seawall.inbound.servlet;

import static java.util.Objects.requireNonNull;

import io.seawall.inbound.ServerInternals;
import io.seawall.jvm.JdkInternals;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.servlet.AsyncContext;
import javax.servlet.AsyncEvent;
import javax.servlet.AsyncListener;
import javax.servlet.ReadListener;
import javax.servlet.ServletInputStream;
import javax.servlet.ServletRequest;
import javax.servlet.ServletRequestListener;
import javax.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/**
 * Reads a rejected request's body away as it arrives, with no worker waiting. Left to itself,
 * Tomcat does that on a worker.
 */
final class TomcatDrain implements ReadListener, AsyncListener {
  private static final long LONGEST_MILLIS = 10_000;
  private static final int BUFFER_SIZE = 4096;

  /** How long a worker waits for the next bytes, where the request must stay on its thread. */
  private static final long PATIENCE_MILLIS = 50;

  private final Object processor;
  private final Field keepAlive;
  private final ServletInputStream body;
  private final AtomicBoolean ended = new AtomicBoolean();
  private @Nullable AsyncContext async;
  private long bytesLeft;

  private TomcatDrain(Object processor, ServletInputStream body)
      throws ReflectiveOperationException {
    this.processor = processor;
    this.body = body;
    keepAlive = ServerInternals.field(processor, "keepAlive");
    int most = (Integer) ServerInternals.follow(processor, "protocol", "maxSwallowSize");
    bytesLeft = most < 0 ? Long.MAX_VALUE : most;
  }

  static void start(ServletRequest request, HttpServletResponse response)
      throws IOException, ReflectiveOperationException {
    Object inner = ServerInternals.follow(request, "request");
    Object processor = ServerInternals.follow(inner, "coyoteRequest", "hook");
    if (!processor.getClass().getName().endsWith(".Http11Processor")) {
      return;
    }
    TomcatDrain drain = new TomcatDrain(processor, request.getInputStream());
    // Not for chunks, where a read can wait although some bytes are there.
    if (request.getContentLengthLong() > 0 && drain.discardWhatIsThere()) {
      return;
    }
    if (request.isAsyncSupported() && !hasRequestListeners(inner)) {
      response.flushBuffer();
      drain.listen(request.startAsync());
    } else {
      drain.limitWaits();
    }
  }

  /** They would hear of the request's end on another thread, and may keep state in the first. */
  private static boolean hasRequestListeners(Object request) throws ReflectiveOperationException {
    Object context = ServerInternals.follow(request, "mappingData", "context");
    for (Object listener :
        (Object[]) context.getClass().getMethod("getApplicationEventListeners").invoke(context)) {
      if (listener instanceof ServletRequestListener) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether that was all. */
  private boolean discardWhatIsThere() throws IOException {
    byte[] buffer = new byte[BUFFER_SIZE];
    while (!body.isFinished() && body.available() > 0) {
      bytesLeft -= body.read(buffer);
    }
    return body.isFinished();
  }

  /** The connection must then end, or the next request on it could inherit the timeout. */
  private void limitWaits() throws ReflectiveOperationException {
    JdkInternals.set(keepAlive, processor, false);
    Object socket = ServerInternals.follow(processor, "socketWrapper");
    socket.getClass().getMethod("setReadTimeout", long.class).invoke(socket, PATIENCE_MILLIS);
  }

  private void listen(AsyncContext started) {
    async = started;
    started.setTimeout(LONGEST_MILLIS);
    started.addListener(this);
    body.setReadListener(this);
  }

  @Override
  public void onDataAvailable() throws IOException {
    byte[] buffer = new byte[BUFFER_SIZE];
    while (!ended.get() && !body.isFinished() && body.isReady()) {
      bytesLeft -= Math.max(0, body.read(buffer));
      if (bytesLeft < 0) {
        giveUp();
      }
    }
  }

  @Override
  public void onAllDataRead() {
    if (!ended.getAndSet(true)) {
      requireNonNull(async).complete();
    }
  }

  @Override
  public void onError(Throwable clientLeft) {
    giveUp();
  }

  @Override
  public void onError(AsyncEvent event) {
    // Tomcat has just undone any earlier completion, also the one in the other onError.
    ended.set(false);
    giveUp();
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    giveUp();
  }

  @Override
  public void onComplete(AsyncEvent event) {}

  @Override
  public void onStartAsync(AsyncEvent event) {}

  /**
   * Tomcat reads no further on a connection that is to end. Without the completion, it would run
   * the application's error page.
   */
  private void giveUp() {
    if (!ended.getAndSet(true)) {
      JdkInternals.set(keepAlive, processor, false);
      requireNonNull(async).complete();
    }
  }
}
