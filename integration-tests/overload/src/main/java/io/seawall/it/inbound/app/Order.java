package io.seawall.it.inbound.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What a request's headers tell the application to do, in any server. */
final class Order {
  /** An event stream has so many events, at this interval. */
  static final int EVENTS = 8;

  static final int EVENT_MILLIS = 150;

  private static final Map<String, List<String>> TRACES = new ConcurrentHashMap<>();
  private static final Map<String, CompletableFuture<String>> GATES = new ConcurrentHashMap<>();

  final String action;
  private final String id;
  private final String argument;

  /** The way to hand the action to another thread, if it is to be. */
  private final String task;

  private final boolean awaitsTask;

  Order(UnaryOperator<String> headers) {
    action = headers.apply("Action");
    id = headers.apply("Id");
    argument = headers.apply("Argument");
    task = headers.apply("Task");
    awaitsTask = headers.apply("Background") == null;
  }

  /** Adds to the trace of the application's code that ran for this request. */
  void note(String step) {
    trace(id).add(step);
  }

  /** Waits until the test releases this request. */
  String hold() {
    note("held");
    return gate(id).join();
  }

  /** Does one of the actions that need nothing from the server, and returns the answer. */
  String perform() {
    if (task == null) {
      return act();
    }
    CompletableFuture<String> result =
        Tasks.start(
            task,
            () -> {
              String outcome = act();
              note(outcome);
              return outcome;
            });
    return awaitsTask ? result.join() : hold();
  }

  /** Each event is the outcome of a call. */
  void streamTo(Consumer<String> events) {
    for (int event = 0; event < EVENTS; event++) {
      events.accept(event == 0 ? "begun" : fetch());
      LockSupport.parkNanos(MILLISECONDS.toNanos(EVENT_MILLIS));
    }
  }

  /** Begins the answer with a call in flight whose outcome it then sends. */
  void relayTo(Supplier<Consumer<String>> answer) {
    CompletableFuture<String> outcome = Tasks.start("execute", this::fetch);
    LockSupport.parkNanos(MILLISECONDS.toNanos(500));
    Consumer<String> body = answer.get();
    body.accept(outcome.join());
  }

  private String act() {
    switch (action) {
      case "ok":
      case "hand-over":
        return "ok";
      case "hold":
        return hold();
      case "release":
        return String.valueOf(gate(argument).complete("released"));
      case "trace":
        return String.join(" ", trace(argument));
      case "thread":
        return Thread.currentThread().getName();
      case "http":
        return fetch();
      case "post":
        return post();
      case "jdbc":
      case "transaction":
      case "read-only-transaction":
      case "read-only-that-writes":
        return query();
      case "network-timeout":
        return SocketlessDriver.networkTimeoutOfAQuery();
      default:
        throw new IllegalStateException("failing on request: " + action);
    }
  }

  String fetch() {
    try (InputStream body = URI.create(argument).toURL().openStream()) {
      return body.read() < 0 ? "empty" : "fetched";
    } catch (IOException e) {
      return e.toString();
    }
  }

  private String post() {
    try {
      HttpURLConnection call = (HttpURLConnection) URI.create(argument).toURL().openConnection();
      call.setRequestMethod("POST");
      return "posted " + call.getResponseCode();
    } catch (IOException e) {
      return e.toString();
    }
  }

  private String query() {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:site;DB_CLOSE_DELAY=-1");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE ALIAS IF NOT EXISTS SLEEP FOR 'java.lang.Thread.sleep(long)'");
      connection.setAutoCommit(action.equals("jdbc"));
      connection.setReadOnly(action.startsWith("read-only"));
      if (action.endsWith("writes")) {
        statement.execute("CREATE TABLE IF NOT EXISTS written (a INT)");
        statement.execute("INSERT INTO written VALUES (1)");
      }
      statement.execute(argument);
      return "queried";
    } catch (SQLException e) {
      return e.toString();
    }
  }

  private static List<String> trace(String id) {
    return TRACES.computeIfAbsent(id, unused -> new CopyOnWriteArrayList<>());
  }

  private static CompletableFuture<String> gate(String id) {
    return GATES.computeIfAbsent(id, unused -> new CompletableFuture<>());
  }
}
