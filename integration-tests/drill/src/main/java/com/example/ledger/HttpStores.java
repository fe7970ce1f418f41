package com.example.ledger;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.http.client.methods.HttpPost;

/** Each posts to a path that ends in the entry. */
final class HttpStores {
  private HttpStores() {}

  static Store open(String client, String url) {
    switch (client) {
      case "jdk":
        HttpClient jdk = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return entry ->
            jdk.send(
                HttpRequest.newBuilder(URI.create(url + entry))
                    .POST(HttpRequest.BodyPublishers.noBody())
                    .build(),
                BodyHandlers.discarding());
      case "okhttp":
        OkHttpClient ok = new OkHttpClient.Builder().readTimeout(Duration.ZERO).build();
        RequestBody body = RequestBody.create(null, "body");
        return entry ->
            ok.newCall(new Request.Builder().url(url + entry).post(body).build()).execute().close();
      case "url":
        return entry -> post(url + entry);
      case "apache4":
        org.apache.http.client.HttpClient four =
            org.apache.http.impl.client.HttpClients.createDefault();
        return entry -> four.execute(new HttpPost(url + entry), response -> "");
      case "apache5":
        CloseableHttpClient five = HttpClients.createDefault();
        return entry -> five.execute(ClassicRequestBuilder.post(url + entry).build(), reply -> "");
      case "async4":
        org.apache.http.impl.nio.client.CloseableHttpAsyncClient async4 =
            org.apache.http.impl.nio.client.HttpAsyncClients.createDefault();
        async4.start();
        return entry -> async4.execute(new HttpPost(url + entry), null).get();
      case "async5":
        CloseableHttpAsyncClient async5 = HttpAsyncClients.createDefault();
        async5.start();
        return entry -> async5.execute(SimpleRequestBuilder.post(url + entry).build(), null).get();
      case "reactor":
        reactor.netty.http.client.HttpClient netty = reactor.netty.http.client.HttpClient.create();
        return entry -> netty.post().uri(url + entry).response().toFuture().get();
      default:
        throw new IllegalArgumentException(client);
    }
  }

  private static void post(String url) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    connection.setRequestMethod("POST");
    connection.getInputStream().close();
  }
}
