package io.seawall.client.http;

import io.seawall.call.ThreadContext;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What HTTP remembers of the requests that one thread has made. */
public final class HttpThread {
  private static final ThreadContext.Key<HttpThread> KEY =
      new ThreadContext.Key<HttpThread>() {
        @Override
        protected HttpThread create(ThreadContext context) {
          return new HttpThread();
        }
      };

  /**
   * Counts the unsafe requests that it has begun, with a policy or without. An interceptor may hand
   * its request to another client, and then a failed connect of its own proves nothing.
   */
  final AtomicInteger writesBegun = new AtomicInteger();

  /**
   * The write of its latest blocking call, if we timed that out. The exception does not always tell
   * a framework so, since a wrapper or a fallback may replace it.
   */
  @Nullable TimedOutWrite timedOutWrite;

  private HttpThread() {}

  public static void beginsRequest(String method) {
    if (!isSafe(method)) {
      current().writesBegun.incrementAndGet();
    }
  }

  /** In HTTP's sense: the request asks for no change. */
  public static boolean isSafe(String method) {
    return "GET".equals(method) || "HEAD".equals(method) || "OPTIONS".equals(method);
  }

  static HttpThread current() {
    return ThreadContext.current().get(KEY);
  }
}
