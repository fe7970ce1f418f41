package com.example.load;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;

/** A small program: it fetches a URL, says so, and waits to be ended. */
public final class OneCall {
  private OneCall() {}

  public static void main(String[] arguments) throws Exception {
    System.out.println(
        HttpClient.newHttpClient()
            .send(HttpRequest.newBuilder(URI.create(arguments[0])).build(), BodyHandlers.ofString())
            .body());
    System.exit(System.in.read());
  }
}
