package com.example.probe;

import feign.Feign;
import feign.RequestLine;
import feign.Retryer;
import io.netty.bootstrap.Bootstrap;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.HttpClients;

/** Each is a class of its own, so that only the clients in use need be present. */
final class Ways {
  private Ways() {}

  static final class Url implements Way {
    @Override
    public Object call(String address) throws IOException {
      return ((HttpURLConnection) new URL("http://" + address + "/").openConnection())
          .getResponseCode();
    }
  }

  static final class Jdbc implements Way {
    @Override
    public Object call(String address) throws Exception {
      Class.forName("org.postgresql.Driver");
      return DriverManager.getConnection(
          "jdbc:postgresql://" + address + "/db?sslmode=disable", "user", "password");
    }
  }

  /** Logs in as -Dlogin says, and runs a statement that takes a minute. */
  static final class Query implements Way {
    @Override
    public Object call(String address) throws Exception {
      String url = "jdbc:postgresql://" + address + "/postgres?" + System.getProperty("login");
      try (Connection connection = DriverManager.getConnection(url)) {
        return Sleep.on(connection);
      }
    }
  }

  /** A class of its own, so that a policy can tell the statement from the login. */
  private static final class Sleep {
    static boolean on(Connection connection) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        return statement.execute("select pg_sleep(" + Integer.getInteger("sleep", 61) + ")");
      }
    }
  }

  static final class Apache4 implements Way {
    @Override
    public Object call(String address) throws IOException {
      return org.apache.http.impl.client.HttpClients.createDefault()
          .execute(
              new org.apache.http.client.methods.HttpGet("http://" + address + "/"),
              response -> response.getStatusLine().getStatusCode());
    }
  }

  static final class Apache5 implements Way {
    @Override
    public Object call(String address) throws IOException {
      return HttpClients.custom()
          .disableAutomaticRetries()
          .build()
          .execute(new HttpGet("http://" + address + "/"), response -> response.getCode());
    }
  }

  static final class Jdk implements Way {
    @Override
    public Object call(String address) throws Exception {
      return HttpClient.newHttpClient()
          .send(request(address), BodyHandlers.discarding())
          .statusCode();
    }

    static HttpRequest request(String address) {
      return HttpRequest.newBuilder(URI.create("http://" + address + "/"))
          .version(HttpClient.Version.HTTP_1_1)
          .build();
    }
  }

  static final class JdkAsync implements Way {
    @Override
    public Object call(String address) throws Exception {
      return HttpClient.newHttpClient()
          .sendAsync(Jdk.request(address), BodyHandlers.discarding())
          .get()
          .statusCode();
    }
  }

  /** Cancels a call to a server of its own, which then waits for the socket to close. */
  static final class JdkCancelled implements Way {
    @Override
    public Object call(String unused) throws IOException {
      try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        CompletableFuture<?> response =
            HttpClient.newHttpClient()
                .sendAsync(
                    Jdk.request("127.0.0.1:" + server.getLocalPort()), BodyHandlers.discarding());
        try (Socket socket = server.accept()) {
          socket.setSoTimeout(10_000);
          int first = socket.getInputStream().read();
          response.cancel(true);
          return first > 0 && socket.getInputStream().readAllBytes().length > 0
              ? "closed"
              : "unsent";
        }
      }
    }
  }

  static final class OkHttp implements Way {
    @Override
    public Object call(String address) throws IOException {
      try (Response response = newCall(address).execute()) {
        return response.code();
      }
    }

    static Call newCall(String address) {
      return new OkHttpClient()
          .newCall(new Request.Builder().url("http://" + address + "/").build());
    }
  }

  static final class OkHttpAsync implements Way {
    @Override
    public Object call(String address) throws Exception {
      CompletableFuture<Integer> status = new CompletableFuture<>();
      OkHttp.newCall(address)
          .enqueue(
              new Callback() {
                @Override
                public void onFailure(Call call, IOException failure) {
                  status.completeExceptionally(failure);
                }

                @Override
                public void onResponse(Call call, Response response) {
                  response.close();
                  status.complete(response.code());
                }
              });
      return status.get();
    }
  }

  static final class SerializedReference implements Way {
    interface Executor extends Serializable {
      Response execute(Call call) throws IOException;
    }

    @Override
    @SuppressWarnings("BanSerializableRead")
    public Object call(String address) throws Exception {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject((Executor) Call::execute);
      }
      Executor copy =
          (Executor)
              new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
      return copy.execute(OkHttp.newCall(address)).code();
    }
  }

  static final class ByFeign implements Way {
    interface Api {
      @RequestLine("GET /")
      String get();
    }

    @Override
    public Object call(String address) {
      return Feign.builder()
          .retryer(Retryer.NEVER_RETRY)
          .target(Api.class, "http://" + address)
          .get();
    }
  }

  static final class Netty implements Way {
    @Override
    public Object call(String address) {
      return new Bootstrap();
    }
  }

  /** What no code should do on a virtual thread. */
  static final class Pinning implements Way {
    @Override
    public synchronized Object call(String address) throws InterruptedException {
      Thread.sleep(50);
      return "slept";
    }
  }
}
