package com.example.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Hashtable;
import java.util.concurrent.Callable;
import javax.naming.Context;
import javax.naming.NamingException;
import javax.naming.directory.DirContext;
import javax.naming.directory.InitialDirContext;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.http.impl.client.BasicResponseHandler;

/** One small call for each client, to a port on loopback. */
final class Clients {
  private Clients() {}

  @SuppressWarnings("BanJNDI") // The server is ours.
  static Callable<?> callBy(String client, int port, String database) throws Exception {
    String url = "http://127.0.0.1:" + port + "/";
    switch (client) {
      case "JDK HttpClient" -> {
        HttpClient jdk = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return () ->
            jdk.send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.ofString())
                .body();
      }
      case "OkHttp", "OkHttp, with `report` and `metrics`" -> {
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
        return new GrpcEcho(port, false);
      }
      case "gRPC with a deadline of its own" -> {
        return new GrpcEcho(port, true);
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
      case "PostgreSQL through HikariCP" -> {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + port + "/" + database);
        return () -> query(pool);
      }
      case "Jedis" -> {
        redis.clients.jedis.RedisClient jedis =
            redis.clients.jedis.RedisClient.create("127.0.0.1", port);
        return () -> jedis.strlen("key");
      }
      case "Lettuce" -> {
        var lettuce = RedisClient.create("redis://127.0.0.1:" + port).connect().sync();
        return () -> lettuce.strlen("key");
      }
      case "A socket" -> {
        ThreadLocal<Socket> sockets = ThreadLocal.withInitial(() -> connect(port));
        return () -> ping(sockets.get());
      }
      case "LDAP" -> {
        DirContext directory = openDirectory(port);
        return () -> directory.getAttributes("dc=example");
      }
      default -> throw new IllegalArgumentException(client);
    }
  }

  private static String query(HikariDataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement("select 1");
        ResultSet rows = statement.executeQuery()) {
      return rows.next() ? rows.getString(1) : null;
    }
  }

  private static Socket connect(int port) {
    try {
      return new Socket(InetAddress.getLoopbackAddress(), port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] ping(Socket redis) throws IOException {
    redis.getOutputStream().write("PING\r\n".getBytes(UTF_8));
    return redis.getInputStream().readNBytes("+PONG\r\n".length());
  }

  @SuppressWarnings({"JdkObsolete", "BanJNDI"}) // JNDI takes a Hashtable, and the server is ours.
  private static DirContext openDirectory(int port) throws NamingException {
    Hashtable<String, String> settings = new Hashtable<>();
    settings.put(Context.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.ldap.LdapCtxFactory");
    settings.put(Context.PROVIDER_URL, "ldap://127.0.0.1:" + port);
    return new InitialDirContext(settings);
  }
}
