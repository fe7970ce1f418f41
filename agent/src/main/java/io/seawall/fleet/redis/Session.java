package io.seawall.fleet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.jvm.HelperThreads;
import io.seawall.policy.settings.RedisUrl;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.util.IOUtils;

/**
 * One connection to a server or a sentinel, logged in. It uses Jedis's bare {@link Connection},
 * which needs no pool, thread or logger. Its exceptions have no cause, which might quote a
 * password.
 */
final class Session implements Closeable {
  /** What the kernel takes at once, whether or not the server reads. */
  private static final int CHARACTERS_THAT_NEVER_BLOCK = 16 * 1024;

  /** Redis has not run the script, since it does not have it. */
  static final class UnknownScript extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final RedisUrl server;

  /** The socket below any TLS, whose close waits for nothing. */
  private final Socket carrier;

  private final Connection connection;
  private volatile boolean writeTimedOut;

  Session(RedisUrl server, @Nullable String caFile) throws IOException {
    this.server = server;
    carrier = Sockets.connect(server);
    try {
      Socket socket = server.tls ? Sockets.secure(carrier, server, caFile) : carrier;
      connection = new Connection(() -> socket);
      logIn();
    } catch (IOException | RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  private void logIn() throws IOException {
    if (server.password != null) {
      ask(
          Command.AUTH,
          server.user == null
              ? Collections.singletonList(server.password)
              : Arrays.asList(server.user, server.password));
    }
    if (server.database != 0) {
      ask(Command.SELECT, Collections.singletonList(String.valueOf(server.database)));
    }
  }

  /** The reply as a list; empty for nil. */
  List<String> ask(Command command, List<String> words) throws IOException {
    Thread limit = isLong(words) ? closeUnlessInterrupted() : null;
    try {
      connection.sendCommand(command, words.toArray(new String[0]));
      return texts(connection.getOne());
    } catch (JedisNoScriptException unknown) {
      throw new UnknownScript();
    } catch (JedisDataException error) {
      String reply = String.valueOf(error.getMessage());
      throw new IOException(
          command == Command.AUTH ? Causes.ofLogin(reply, server) : Causes.ofError(reply));
    } catch (RuntimeException broken) {
      throw new IOException(writeTimedOut ? Causes.SILENCE : Causes.ofBreak(broken, server));
    } finally {
      if (limit != null) {
        limit.interrupt();
      }
    }
  }

  private static boolean isLong(List<String> words) {
    long characters = 0;
    for (String word : words) {
      characters += word.length();
    }
    return characters > CHARACTERS_THAT_NEVER_BLOCK;
  }

  /** A socket's timeout does not end a write. This leaves time for the write and for the read. */
  private Thread closeUnlessInterrupted() {
    Runnable task =
        () -> {
          try {
            Thread.sleep(2L * Sockets.TIMEOUT_MILLIS);
            writeTimedOut = true;
            close();
          } catch (InterruptedException answered) {
            // Nothing is left to limit.
          }
        };
    Thread thread = new HelperThreads("fleet-write").newThread(task);
    thread.start();
    return thread;
  }

  private static List<String> texts(@Nullable Object reply) {
    List<String> texts = new ArrayList<>();
    if (reply != null) {
      for (Object item : reply instanceof List ? (List<?>) reply : Collections.singleton(reply)) {
        texts.add(item instanceof byte[] ? new String((byte[]) item, UTF_8) : String.valueOf(item));
      }
    }
    return texts;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(carrier);
  }
}
