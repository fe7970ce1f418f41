package com.example.bank;

import io.grpc.StatusRuntimeException;
import io.lettuce.core.RedisException;
import io.netty.handler.timeout.ReadTimeoutException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reactor.netty.channel.AbortedException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Numbers the calls of one client. It keeps no books, which would grow in the measured heap, and
 * prints "client read|write number milliseconds outcome reason" for each.
 */
final class Teller {
  private static final Pattern SEAWALL = Pattern.compile("seawall: (\\w+)");

  private final AtomicInteger ids = new AtomicInteger();
  private final String name;
  private final Client client;
  private final List<Class<?>> usualFailures;

  Teller(String name, String url) {
    this.name = name;
    client =
        switch (name) {
          case "jdbc" -> new Transfers(url);
          case "jdk" -> HttpFamilies.jdk(url);
          case "okhttp" -> HttpFamilies.okHttp(url);
          case "url" -> HttpFamilies.urlConnection(url);
          case "apache4" -> HttpFamilies.apache4(url);
          case "apache5" -> HttpFamilies.apache5(url);
          case "async4" -> HttpFamilies.async4(url);
          case "async5" -> HttpFamilies.async5(url);
          case "reactor" -> HttpFamilies.reactor(url);
          case "grpc" -> new Grpc(url);
          case "jedis" -> RedisClients.jedis(url);
          case "lettuce" -> RedisClients.lettuce(url);
          case "socket" -> new Lines(url);
          case "method" -> new Lines.Vendor(new Lines(url))::request;
          default -> throw new IllegalArgumentException(name);
        };
    usualFailures =
        switch (name) {
          case "jdbc" -> List.of(SQLException.class);
          case "grpc" -> List.of(StatusRuntimeException.class);
          case "jedis" -> List.of(JedisException.class);
          case "lettuce" -> List.of(RedisException.class);
          case "reactor" ->
              List.of(IOException.class, ReadTimeoutException.class, AbortedException.class);
          default -> List.of(IOException.class);
        };
  }

  /** Makes one call, and returns its outcome and reason. */
  String call(boolean write) {
    int id = ids.incrementAndGet();
    long start = System.nanoTime();
    String ending;
    try {
      ending = client.exchange(id, write).equals(Client.text(id)) ? "done -" : "wrong answer";
    } catch (ExecutionException e) {
      ending = endingOf(e.getCause());
    } catch (Exception e) {
      ending = endingOf(e);
    }
    long millis = (System.nanoTime() - start) / 1_000_000;
    System.out.println(name + (write ? " write " : " read ") + id + " " + millis + " " + ending);
    return ending;
  }

  /** "failed" means that a write is surely not stored, and "unknown" that it may be. */
  private String endingOf(Throwable failure) {
    String reason = reasonOf(failure);
    if (usualFailures.stream().noneMatch(type -> type.isInstance(failure))) {
      failure.printStackTrace();
      return "wrong " + failure.getClass().getName();
    }
    boolean notStored =
        failure instanceof Transfers.NotStored || reason.matches("breaker|bulkhead");
    return (notStored ? "failed " : "unknown ") + reason;
  }

  private static String reasonOf(Throwable failure) {
    Matcher ours = SEAWALL.matcher(String.valueOf(failure.getMessage()));
    if (ours.find()) {
      return ours.group(1);
    }
    Throwable cause = failure.getCause();
    return cause == null ? failure.getClass().getSimpleName() : reasonOf(cause);
  }
}
