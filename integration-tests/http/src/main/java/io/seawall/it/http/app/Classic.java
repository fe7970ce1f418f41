package io.seawall.it.http.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** What the drivers of the clients that only block have in common. */
final class Classic {
  private static final List<Object> LEASED = Collections.synchronizedList(new ArrayList<>());

  private Classic() {}

  /** These clients have no timeout for a whole call, so either order sets the ones they have. */
  static int ownTimeout(Job job) {
    return Math.max(job.order.number("ownTimeouts"), job.order.number("callTimeout"));
  }

  static String clientKey(Job job) {
    return job.clientKey() + ownTimeout(job) + job.order.text("ownRetries") + job.order.text("via");
  }

  /** Large enough never to be in the way, unless a size or a busy pool is ordered. */
  static int poolSize(Job job) {
    return job.order.has("busy") ? 1 : job.order.has("pool") ? job.order.number("pool") : 200;
  }

  /** Takes a pool's connection for good, so that calls queue. */
  static void occupy(Callable<?> lease) {
    try {
      LEASED.add(lease.call());
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** Sends a body by another client than the one under test. */
  static void post(String url, byte[] body) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    connection.setDoOutput(true);
    connection.getOutputStream().write(body);
    connection.getInputStream().close();
  }

  static void close(Closeable client) {
    try {
      client.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void dawdle() {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(300));
  }

  static boolean sendsAStream(Job job) {
    return job.order.has("source");
  }

  /** Reads the body as it is, or as server-sent events. */
  static void read(InputStream body, Job job) throws IOException {
    try {
      if (!job.order.text("style").equals("events")) {
        job.consume(body);
        return;
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(body, UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        job.received(line.replace("data: ", ""));
      }
    }
  }

  static OutputStream sink(Job job) {
    return new OutputStream() {
      @Override
      public void write(int value) {
        job.received(new byte[] {(byte) value});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        job.received(Arrays.copyOfRange(bytes, offset, offset + length));
      }
    };
  }

  /** Calls the method by reflection, and throws what it throws. */
  static Object reflect(Method method, Object receiver, Object... arguments) throws Exception {
    try {
      return method.invoke(receiver, arguments);
    } catch (InvocationTargetException e) {
      throw (Exception) e.getCause();
    }
  }
}
