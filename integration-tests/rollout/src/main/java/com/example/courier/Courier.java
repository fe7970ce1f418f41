package com.example.courier;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Makes the call that each line of input names, and prints how it ended. */
public final class Courier {
  private final AtomicLong delivered = new AtomicLong();
  private final List<String> failures = new CopyOnWriteArrayList<>();
  private final List<Thread> rounds = new ArrayList<>();
  private volatile boolean stopping;

  private Courier() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Courier courier = new Courier();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] words = line.split(" ", 3);
      try {
        System.out.println(courier.obey(words));
      } catch (IOException | SQLException failure) {
        System.out.println(failure.toString().replace('\n', ' '));
      }
    }
  }

  private String obey(String[] words) throws IOException, SQLException, InterruptedException {
    switch (words[0]) {
      case "get":
        return get(words[1], words.length > 2 ? words[2] : "none");
      case "sql":
        try (Connection connection = DriverManager.getConnection(words[1]);
            Statement statement = connection.createStatement()) {
          return "" + statement.execute(words[2]);
        }
      case "poll":
        try (Connection connection = DriverManager.getConnection(words[1]);
            Statement statement = connection.createStatement()) {
          for (int left = Integer.parseInt(words[2]); left > 0; left--) {
            statement.execute("select 1");
          }
          return "polled";
        }
      case "dial":
        try (Socket socket = new Socket(words[1], Integer.parseInt(words[2]))) {
          return "" + socket.isConnected();
        }
      case "as":
        Thread named = new Thread(() -> obeyQuietly(words[2].split(" ", 3)), words[1]);
        named.setDaemon(true);
        named.start();
        return "started";
      case "start":
        Thread round = new Thread(() -> keepCalling(words[1]));
        round.setDaemon(true);
        rounds.add(round);
        round.start();
        return "started";
      default:
        stopping = true;
        for (Thread started : rounds) {
          started.join();
        }
        stopping = false;
        return delivered + " " + failures;
    }
  }

  private void obeyQuietly(String[] words) {
    try {
      obey(words);
    } catch (IOException | SQLException | InterruptedException failure) {
      failures.add(failure.toString());
    }
  }

  private void keepCalling(String url) {
    while (!stopping) {
      try {
        get(url, "none");
        delivered.incrementAndGet();
      } catch (IOException failure) {
        failures.add(failure.toString());
        return;
      }
    }
  }

  private static String get(String url, String token) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) new URL(url).openConnection();
    connection.setRequestProperty("Authorization", "Bearer " + token);
    try (BufferedReader body =
        new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8))) {
      return body.readLine();
    }
  }
}
