package io.seawall.it.reach.app.redis;

import static io.seawall.it.reach.app.redis.Reflect.call;
import static io.seawall.it.reach.app.redis.Reflect.make;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Jobs for Redis. The first two words are a way to use a client and a port, which name a driver.
 */
public final class Redis {
  private static final List<String> LETTUCE = Arrays.asList("sync", "async", "reactive");
  private static final Map<String, Driver> DRIVERS = new ConcurrentHashMap<>();

  private Redis() {}

  /** Takes a command and its arguments. */
  public static Object run(String[] words) throws Exception {
    return driver(words).run(words[2], (Object[]) Arrays.copyOfRange(words, 3, words.length));
  }

  public static Object select(String[] words) throws Exception {
    return driver(words).run("select", Integer.parseInt(words[2]));
  }

  public static Object watch(String[] words) throws Exception {
    return driver(words).run("watch", (Object) new String[] {words[2]});
  }

  /** Takes a key, and the length of its value. */
  public static Object fill(String[] words) throws Exception {
    return driver(words).run("set", words[2].getBytes(UTF_8), new byte[Integer.parseInt(words[3])]);
  }

  public static Object pop(String[] words) throws Exception {
    return driver(words).pop(words[2]);
  }

  public static Object listen(String[] words) throws Exception {
    return driver(words).listen(words[2]);
  }

  public static Object transaction(String[] words) throws Exception {
    return driver(words).transaction(words[2], Integer.parseInt(words[3]));
  }

  public static Object pipeline(String[] words) throws Exception {
    return driver(words).pipeline(words[2], Integer.parseInt(words[3]));
  }

  public static Object burst(String[] words) throws Exception {
    return ((LettuceDriver) driver(words)).burst(words[2], Integer.parseInt(words[3]));
  }

  public static Object linger(String[] words) throws Exception {
    return ((LettuceDriver) driver(words)).linger(words[2], Integer.parseInt(words[3]));
  }

  public static Object dawdle(String[] words) throws Exception {
    return ((LettuceDriver) driver(words)).dawdle(words[2], Integer.parseInt(words[3]));
  }

  public static Object awaitEntry(String[] words) throws Exception {
    return ((LettuceDriver) driver(words)).awaitEntry(words[2], Integer.parseInt(words[3]));
  }

  /** {@link #run} within an incoming request. */
  public static Object serve(String[] words) throws Exception {
    CompletableFuture<Object> command = new CompletableFuture<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try {
            command.complete(run(words));
          } catch (Exception e) {
            command.completeExceptionally(e);
          }
        });
    server.start();
    try (Socket caller =
        new Socket(InetAddress.getLoopbackAddress(), server.getAddress().getPort())) {
      caller.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      return command.get();
    } catch (ExecutionException e) {
      throw (Exception) e.getCause();
    } finally {
      server.stop(0);
    }
  }

  /** Opens a connection that is not kept for later jobs. */
  public static Object connect(String[] words) throws Exception {
    return open(words).run("ping");
  }

  /** Borrows from a new Jedis pool, whose connections log in and choose a database. */
  public static Object borrowWithLogin(String[] words) throws Exception {
    URI address = URI.create("redis://:hush@" + Driver.HOST + ":" + words[1] + "/1");
    try (Closeable pool =
            (Closeable) make("redis.clients.jedis.JedisPool", address, Driver.OWN_TIMEOUT_MILLIS);
        Closeable lent = (Closeable) call(pool, "getResource")) {
      return call(lent, "isConnected");
    }
  }

  public static Object borrowOnAVirtualThread(String[] words) throws Exception {
    FutureTask<Object> borrowing = new FutureTask<>(() -> borrowWithLogin(words));
    call(Thread.class, "startVirtualThread", borrowing);
    return borrowing.get();
  }

  public static Object pingJedisOverTls(String[] words) throws Exception {
    URI address = URI.create("rediss://" + Driver.HOST + ":" + words[1]);
    return call(make("redis.clients.jedis.Jedis", address, Driver.OWN_TIMEOUT_MILLIS), "ping");
  }

  /** Opens a Lettuce connection to database 1. */
  public static Object connectAndSelect(String[] words) throws Exception {
    return new LettuceDriver(words[0], Integer.parseInt(words[1]), 1).run("ping");
  }

  private static Driver driver(String[] words) throws Exception {
    String name = words[0] + words[1];
    if (!DRIVERS.containsKey(name)) {
      DRIVERS.putIfAbsent(name, open(words));
    }
    return DRIVERS.get(name);
  }

  private static Driver open(String[] words) throws Exception {
    int port = Integer.parseInt(words[1]);
    return LETTUCE.contains(words[0])
        ? new LettuceDriver(words[0], port, 0)
        : new JedisDriver(words[0], port);
  }
}
