package com.acme.launch;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;

/** Calls a loopback port that never answers, and prints the timeout that ended the wait. */
public final class Caller {
  public static void main(String[] arguments) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + arguments[0]))
            .timeout(Duration.ofMillis(Long.parseLong(arguments[1])))
            .build();
    try {
      HttpClient.newHttpClient().send(request, BodyHandlers.discarding());
    } catch (HttpTimeoutException e) {
      System.out.println(e.getMessage());
    }
  }
}
