package io.seawall.it.http.app;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.ResponseCache;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;

/**
 * Calls through HttpURLConnection. The style "steps" connects first and streams the body, as Spring
 * does. The JDK's own resend of a POST is off unless the JVM's options turn it on.
 */
public final class UrlDriver implements Driver {
  private static final ThreadLocal<Job> JOB = new ThreadLocal<>();

  public UrlDriver() {
    System.getProperties().putIfAbsent("sun.net.http.retryPost", "false");
    ProxySelector.setDefault(new Selector());
    Authenticator.setDefault(new Logins(JOB::get));
    CookieHandler.setDefault(new Cookies(JOB::get));
  }

  @Override
  public void call(Job job) throws Exception {
    URL url = URI.create(job.order.text("url")).toURL();
    String style = job.order.text("style");
    JOB.set(job);
    if (job.order.flag("cache")) {
      ResponseCache.setDefault(UrlCache.SHARED);
    }
    if (style.equals("openStream") || style.equals("loader") || style.equals("jar")) {
      job.begin();
      InputStream body = open(url, style);
      job.seen.put("status", 200);
      job.consume(body);
      return;
    }
    HttpURLConnection connection = configure(url, job);
    job.cancelWith(
        () -> {
          job.seen.put("canceled", true);
          connection.disconnect();
        });
    job.begin();
    try {
      exchange(connection, job);
    } catch (IOException e) {
      if (job.order.flag("askAgain")) {
        askAgain(connection, job);
      }
      throw e;
    }
  }

  private static InputStream open(URL url, String style) throws IOException {
    if (style.equals("loader")) {
      return new URLClassLoader(new URL[] {url}, null).getResourceAsStream("resource");
    }
    return (style.equals("jar") ? URI.create("jar:" + url + "!/entry").toURL() : url).openStream();
  }

  private static HttpURLConnection configure(URL url, Job job) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) url.openConnection();
    connection.setRequestMethod(job.method());
    connection.setConnectTimeout(Classic.ownTimeout(job));
    connection.setReadTimeout(Classic.ownTimeout(job));
    if (job.order.has("header")) {
      connection.setRequestProperty(job.order.text("header"), job.order.text("value"));
    }
    connection.setDoOutput(job.upload() != null);
    if (Classic.sendsAStream(job)) {
      connection.setChunkedStreamingMode(0);
    } else if (job.upload() != null && job.order.text("style").equals("steps")) {
      connection.setFixedLengthStreamingMode(job.upload().length);
    }
    job.seen.put("ownRequest", connection.getClass().getName());
    return connection;
  }

  private static void exchange(HttpURLConnection connection, Job job) throws Exception {
    if (job.order.text("style").equals("steps")) {
      connection.connect();
      if (connection instanceof HttpsURLConnection) {
        job.seen.put("cipher", ((HttpsURLConnection) connection).getCipherSuite());
      }
      if (job.order.text("neglect").equals("only-connect")) {
        return;
      }
      if (job.order.text("neglect").equals("reconnect")) {
        connection.disconnect();
      }
      Thread.sleep(job.order.number("think"));
    }
    if (job.upload() != null) {
      try (OutputStream out = connection.getOutputStream()) {
        InputStream in = job.uploadStream();
        byte[] buffer = new byte[8192];
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
          out.write(buffer, 0, count);
        }
      }
    }
    if (job.order.text("then").equals("close")) {
      connection.disconnect();
      return;
    }
    int status =
        job.order.text("via").equals("reflection")
            ? (Integer)
                Classic.reflect(HttpURLConnection.class.getMethod("getResponseCode"), connection)
            : connection.getResponseCode();
    String marker = connection.getHeaderField(job.markerHeader());
    job.seen.put("status", status).put("marker", marker == null ? "" : marker);
    InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream();
    if (job.order.text("style").equals("bytes")) {
      job.seen.put("bytes", readInCrumbs(body));
    } else if (body != null) {
      Classic.read(body, job);
    }
  }

  /** Takes one byte and six in turn, as a reader of a binary format might. */
  private static String readInCrumbs(InputStream body) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    byte[] some = new byte[7];
    for (int one = body.read(); one >= 0; one = body.read()) {
      all.write(one);
      all.write(some, 1, Math.max(0, body.read(some, 1, 6)));
    }
    return all.toString("UTF-8");
  }

  /** As many an error handler does. */
  private static void askAgain(HttpURLConnection connection, Job job) {
    try {
      job.seen.put("again", connection.getResponseCode());
    } catch (IOException e) {
      job.seen.put("again", e.getMessage());
    }
  }

  /** The application's code that runs first in every call. */
  private static final class Selector extends ProxySelector {
    @Override
    public List<Proxy> select(URI uri) {
      Job job = JOB.get();
      job.crashIfOrdered();
      return Collections.singletonList(
          job.order.has("proxy") && uri.getScheme().startsWith("http")
              ? new Proxy(
                  Proxy.Type.HTTP,
                  new InetSocketAddress(
                      InetAddress.getLoopbackAddress(), job.order.number("proxy")))
              : Proxy.NO_PROXY);
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {}
  }
}
