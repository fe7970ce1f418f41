package com.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Scanner;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/**
 * An application with no timeouts, retries or limits. Each line of input names a dependency, a
 * number of calls and a number of threads; each line of output is how one call ended.
 */
public final class Shop {
  private final HttpClient jdkClient = HttpClient.newHttpClient();
  private final OkHttpClient okHttp = new OkHttpClient.Builder().readTimeout(Duration.ZERO).build();
  private final Connection database = DriverManager.getConnection("jdbc:h2:mem:shop");
  private final String services;

  private Shop(String services) throws SQLException {
    this.services = services;
  }

  public static void main(String[] args) throws SQLException {
    Shop shop = new Shop(args[0]);
    System.out.println("open");
    Scanner input = new Scanner(System.in, UTF_8);
    while (input.hasNext()) {
      String dependency = input.next();
      int calls = input.nextInt();
      ExecutorService threads = Executors.newFixedThreadPool(input.nextInt());
      for (int call = 0; call < calls; call++) {
        threads.execute(() -> System.out.println(dependency + " " + shop.call(dependency)));
      }
      threads.shutdown();
    }
    // An orderly exit would wait for the calls that are stuck.
    Runtime.getRuntime().halt(0);
  }

  private String call(String dependency) {
    try {
      return switch (dependency) {
        case "stock", "prices" -> getWithJdkClient(services + "/" + dependency);
        case "reviews", "search", "orders" -> getWithOkHttp(services + "/" + dependency);
        default -> SalesReport.run(database);
      };
    } catch (IOException | SQLException | InterruptedException e) {
      return e.getClass().getSimpleName() + ": " + e.getMessage();
    }
  }

  private String getWithJdkClient(String url) throws IOException, InterruptedException {
    HttpRequest request = HttpRequest.newBuilder(URI.create(url)).build();
    return describe(jdkClient.send(request, BodyHandlers.ofString()).statusCode());
  }

  private String getWithOkHttp(String url) throws IOException {
    try (Response response = okHttp.newCall(new Request.Builder().url(url).build()).execute()) {
      return describe(response.code());
    }
  }

  private static String describe(int status) {
    return status == 200 ? "ok" : "HTTP " + status;
  }
}
