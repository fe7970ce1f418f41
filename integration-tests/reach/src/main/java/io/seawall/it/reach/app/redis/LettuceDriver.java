package io.seawall.it.reach.app.redis;

import static io.seawall.it.reach.app.redis.Reflect.call;

import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** One of Lettuce's three APIs, on a connection of its own. */
final class LettuceDriver implements Driver {
  private static Object client;

  private final String api;
  private final Object address;
  private final Object connection;

  LettuceDriver(String api, int port, int database) throws Exception {
    this.api = api;
    address = call(Class.forName("io.lettuce.core.RedisURI"), "create", HOST, port);
    call(address, "setDatabase", database);
    connection = call(client(), "connect", address);
  }

  @Override
  public Object run(String command, Object... arguments) throws Exception {
    Object result = call(call(connection, api), command, arguments);
    return api.equals("sync") ? result : api.equals("async") ? get(result) : call(result, "block");
  }

  @Override
  public Object pop(String key) throws Exception {
    return run("blpop", 0L, new String[] {key});
  }

  /** The asynchronous API does not wait to hear how its MULTI went. */
  @Override
  public List<?> transaction(String key, int times) throws Exception {
    Object commands = call(connection, api);
    call(commands, "multi");
    for (int i = 0; i < times; i++) {
      call(commands, "incr", key);
    }
    List<Object> results = new ArrayList<>();
    ((Iterable<?>) run("exec")).forEach(results::add);
    return results;
  }

  @Override
  public List<?> pipeline(String key, int times) throws Exception {
    List<Object> futures = new ArrayList<>();
    call(connection, "setAutoFlushCommands", false);
    for (int i = 0; i < times; i++) {
      futures.add(call(call(connection, "async"), "incr", key));
    }
    call(connection, "flushCommands");
    call(connection, "setAutoFlushCommands", true);
    return getAll(futures);
  }

  /** Increments a key this often, without waiting in between. */
  List<?> burst(String key, int times) throws Exception {
    List<Object> futures = new ArrayList<>();
    for (int i = 0; i < times; i++) {
      futures.add(call(call(connection, "async"), "incr", key));
    }
    return getAll(futures);
  }

  /** Leaves a command unflushed for a while. */
  Object linger(String key, int millis) throws Exception {
    call(connection, "setAutoFlushCommands", false);
    Object future = call(call(connection, "async"), "incr", key);
    Thread.sleep(millis);
    call(connection, "flushCommands");
    call(connection, "setAutoFlushCommands", true);
    return get(future);
  }

  /**
   * Reads a list, pauses after its first element, and gives the number of elements. It asks for all
   * the rest at once, since Lettuce now and then misses a request.
   */
  int dawdle(String key, int millis) throws Exception {
    CompletableFuture<Object> subscription = new CompletableFuture<>();
    CompletableFuture<Object> first = new CompletableFuture<>();
    CompletableFuture<Object> end = new CompletableFuture<>();
    AtomicInteger count = new AtomicInteger();
    Class<?> type = Class.forName("org.reactivestreams.Subscriber");
    Object subscriber =
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, signal) -> {
              if (method.getName().equals("onSubscribe")) {
                return subscription.complete(signal[0]);
              }
              if (method.getName().equals("onNext")) {
                return first.complete(count.incrementAndGet());
              }
              first.complete(0);
              return signal == null
                  ? end.complete(count.get())
                  : end.completeExceptionally((Throwable) signal[0]);
            });
    call(call(call(connection, "reactive"), "lrange", key, 0L, -1L), "subscribe", subscriber);
    call(subscription.get(), "request", 1L);
    first.get();
    Thread.sleep(millis);
    call(subscription.get(), "request", Long.MAX_VALUE);
    return (Integer) get(end);
  }

  Object awaitEntry(String stream, long millis) throws Exception {
    Class<?> offset = Class.forName("io.lettuce.core.XReadArgs$StreamOffset");
    Object[] streams = (Object[]) Array.newInstance(offset, 1);
    streams[0] = call(offset, "latest", stream);
    Object options = call(Class.forName("io.lettuce.core.XReadArgs$Builder"), "block", millis);
    return run("xread", options, streams);
  }

  @Override
  public String listen(String channel) throws Exception {
    CompletableFuture<String> heard = new CompletableFuture<>();
    Class<?> type = Class.forName("io.lettuce.core.pubsub.RedisPubSubListener");
    Object listener =
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, words) ->
                method.getName().equals("message") && heard.complete((String) words[1]));
    Object subscriber = call(client(), "connectPubSub", address);
    call(subscriber, "addListener", listener);
    call(call(subscriber, "sync"), "subscribe", (Object) new String[] {channel});
    return heard.get();
  }

  private static List<?> getAll(List<Object> futures) throws Exception {
    // The last first, so that a failure must have reached them all.
    get(futures.get(futures.size() - 1));
    List<Object> results = new ArrayList<>();
    for (Object future : futures) {
      results.add(get(future));
    }
    return results;
  }

  private static Object get(Object future) throws Exception {
    try {
      return ((Future<?>) future).get();
    } catch (ExecutionException e) {
      throw (Exception) e.getCause();
    }
  }

  private static synchronized Object client() throws Exception {
    if (client == null) {
      client = call(Class.forName("io.lettuce.core.RedisClient"), "create");
    }
    return client;
  }
}
