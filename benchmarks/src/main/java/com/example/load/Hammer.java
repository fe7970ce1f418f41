package com.example.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.zaxxer.hikari.HikariDataSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.http.impl.client.BasicResponseHandler;

/**
 * Calls a URL with one client, from so many threads, for the milliseconds on each line of input,
 * and prints the calls per second.
 */
public final class Hammer {
  private Hammer() {}

  public static void main(String[] arguments) throws Exception {
    Callable<?> call = callBy(arguments[0], arguments[1]);
    int callers = Integer.parseInt(arguments[2]);
    ExecutorService threads = Executors.newFixedThreadPool(callers);
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String millis = orders.readLine(); millis != null; millis = orders.readLine()) {
      long nanos = MILLISECONDS.toNanos(Long.parseLong(millis));
      long start = System.nanoTime();
      Callable<Long> caller =
          () -> {
            long made = 0;
            for (; System.nanoTime() - start < nanos; made++) {
              requireNonNull(call.call());
            }
            return made;
          };
      long calls = 0;
      for (Future<Long> made : threads.invokeAll(Collections.nCopies(callers, caller))) {
        calls += made.get();
      }
      System.out.println(calls * 1e9 / (System.nanoTime() - start));
    }
  }

  private static Callable<?> callBy(String client, String url) throws IOException {
    switch (client) {
      case "JDK HttpClient" -> {
        HttpClient jdk = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return () ->
            jdk.send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.ofString())
                .body();
      }
      case "OkHttp" -> {
        OkHttpClient okHttp = new OkHttpClient();
        return () ->
            okHttp.newCall(new Request.Builder().url(url).build()).execute().body().string();
      }
      case "Apache HttpClient 4" -> {
        var apache = org.apache.http.impl.client.HttpClients.createDefault();
        return () ->
            apache.execute(
                new org.apache.http.client.methods.HttpGet(url), new BasicResponseHandler());
      }
      case "Apache HttpClient 5" -> {
        var apache = HttpClients.createDefault();
        return () -> apache.execute(new HttpGet(url), new BasicHttpClientResponseHandler());
      }
      case "Apache HttpAsyncClient 4" -> {
        var apache = org.apache.http.impl.nio.client.HttpAsyncClients.createDefault();
        apache.start();
        return () -> apache.execute(new org.apache.http.client.methods.HttpGet(url), null).get();
      }
      case "Apache HttpClient 5 async" -> {
        var apache = HttpAsyncClients.createDefault();
        apache.start();
        return () -> apache.execute(SimpleRequestBuilder.get(url).build(), null).get();
      }
      case "gRPC" -> {
        return new GrpcEcho(false);
      }
      case "gRPC with a deadline of its own" -> {
        return new GrpcEcho(true);
      }
      case "Reactor Netty" -> {
        var reactorNetty = reactor.netty.http.client.HttpClient.create();
        URI uri = URI.create(url);
        return () -> reactorNetty.get().uri(uri).responseContent().aggregate().asString().block();
      }
      case "HttpURLConnection" -> {
        return () -> {
          URLConnection connection = URI.create(url).toURL().openConnection();
          connection.setRequestProperty("Accept", "text/plain");
          try (InputStream body = connection.getInputStream()) {
            return body.readAllBytes();
          }
        };
      }
      case "URL.openStream" -> {
        return () -> {
          try (InputStream body = URI.create(url).toURL().openStream()) {
            return body.readAllBytes();
          }
        };
      }
      default -> {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        return () -> query(pool);
      }
    }
  }

  private static String query(HikariDataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement("select 1");
        ResultSet rows = statement.executeQuery()) {
      return rows.next() ? rows.getString(1) : null;
    }
  }
}
