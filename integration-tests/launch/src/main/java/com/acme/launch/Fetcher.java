package com.acme.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLConnection;
import java.util.TimeZone;

/** Chooses and prints its time zone. Then it fetches each URL on stdin, and prints how it went. */
public final class Fetcher {
  public static void main(String[] arguments) throws IOException {
    System.setProperty("user.timezone", "Asia/Tokyo");
    System.out.println(TimeZone.getDefault().getID());
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String url = in.readLine(); url != null && !url.isEmpty(); url = in.readLine()) {
      Thread.currentThread().setName("fetching " + url);
      try {
        URLConnection connection = new URL(url).openConnection();
        connection.setRequestProperty("Authorization", "Bearer " + arguments[0]);
        connection.getInputStream().close();
        System.out.println("fetched");
      } catch (IOException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
