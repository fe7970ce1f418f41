package io.seawall.client.redis.lettuce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.StatefulRedisConnectionImpl;
import io.lettuce.core.protocol.CommandHandler;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ConnectionWatchdog;
import io.lettuce.core.protocol.DecoratedCommand;
import io.lettuce.core.protocol.DefaultEndpoint;
import io.lettuce.core.protocol.ProtocolKeyword;
import io.lettuce.core.protocol.RedisCommand;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.seawall.client.NamedField;
import io.seawall.client.redis.Verb;
import io.seawall.jvm.JdkInternals;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The private parts of Lettuce, in all its versions. */
final class Internals {
  private final Field channel = JdkInternals.field(DefaultEndpoint.class, "channel");
  private final Field autoFlush = JdkInternals.field(DefaultEndpoint.class, "autoFlushCommands");
  private final Field options = JdkInternals.field(DefaultEndpoint.class, "clientOptions");
  private final Field offline = JdkInternals.field(DefaultEndpoint.class, "disconnectedBuffer");
  private final Field facade = JdkInternals.field(DefaultEndpoint.class, "connectionFacade");
  private final Field stack = JdkInternals.field(CommandHandler.class, "stack");
  private final Field endpoint = JdkInternals.field(CommandHandler.class, "endpoint");
  private final Field attempts = JdkInternals.field(ConnectionWatchdog.class, "attempts");
  private final Field multi = JdkInternals.field(StatefulRedisConnectionImpl.class, "multi");
  private final NamedField refresh = new NamedField("topologyRefreshOptions");
  private final NamedField refreshTrigger = new NamedField("refreshTriggersReconnectAttempts");
  private final NamedField arguments = new NamedField("singularArguments");
  private final NamedField value = new NamedField("val", "key");

  Internals() throws ReflectiveOperationException {}

  /** Null for a Unix socket. The address keeps the name that the application gave. */
  static @Nullable Destination serverAt(@Nullable SocketAddress peer) {
    if (!(peer instanceof InetSocketAddress)) {
      return null;
    }
    InetSocketAddress address = (InetSocketAddress) peer;
    return Destination.of(Protocol.REDIS, address.getHostString(), address.getPort());
  }

  /** The outermost layer of this type. */
  static <T> @Nullable T layerOf(RedisCommand<?, ?, ?> command, Class<T> type) {
    Object layer = command;
    while (!type.isInstance(layer) && layer instanceof DecoratedCommand) {
      layer = ((DecoratedCommand<?, ?, ?>) layer).getDelegate();
    }
    return type.isInstance(layer) ? type.cast(layer) : null;
  }

  /** The application's future, which is the innermost. */
  static @Nullable CompletableFuture<?> futureOf(RedisCommand<?, ?, ?> command) {
    CompletableFuture<?> inner =
        command instanceof DecoratedCommand
            ? futureOf(((DecoratedCommand<?, ?, ?>) command).getDelegate())
            : null;
    return inner == null && command instanceof CompletableFuture
        ? (CompletableFuture<?>) command
        : inner;
  }

  /**
   * Merely closing the channel would count as a fault of the protocol, which may end reconnects.
   */
  static void failHandshake(Channel channel, Throwable failure) {
    for (ChannelHandler handler : channel.pipeline().toMap().values()) {
      try {
        Object result =
            JdkInternals.method(handler.getClass(), "channelInitialized").invoke(handler);
        ((CompletableFuture<?>) result).completeExceptionally(failure);
      } catch (ReflectiveOperationException anotherKind) {
        // The one that has this method differs from version to version.
      }
    }
  }

  /** A cluster keeps as many as it needs, since it looks for a new master after so many. */
  void forgetReconnectAttempts(Channel channel) {
    ConnectionWatchdog watchdog = channel.pipeline().get(ConnectionWatchdog.class);
    CommandHandler handler = channel.pipeline().get(CommandHandler.class);
    if (watchdog != null && handler != null) {
      Object trigger =
          refreshTrigger.of(refresh.of(JdkInternals.get(options, endpointOf(handler))));
      int kept = trigger instanceof Integer ? Math.max(0, (Integer) trigger - 1) : 0;
      int made = (Integer) requireNonNull(JdkInternals.get(attempts, watchdog));
      JdkInternals.set(attempts, watchdog, Math.min(made, kept));
    }
  }

  Object endpointOf(Object commandHandler) {
    return requireNonNull(JdkInternals.get(endpoint, commandHandler));
  }

  Verb verbOf(RedisCommand<?, ?, ?> command) {
    return Verb.of(nameOf(command), () -> wordsOf(command));
  }

  static String nameOf(RedisCommand<?, ?, ?> command) {
    ProtocolKeyword type = command.getType();
    return type instanceof CommandType ? ((CommandType) type).name() : Verb.nameOf(type.getBytes());
  }

  @Nullable Channel channelOf(DefaultEndpoint endpoint) {
    return (Channel) JdkInternals.get(channel, endpoint);
  }

  boolean flushesEachCommand(DefaultEndpoint endpoint) {
    return Boolean.TRUE.equals(JdkInternals.get(autoFlush, endpoint));
  }

  boolean reconnects(DefaultEndpoint endpoint) {
    return ((ClientOptions) requireNonNull(JdkInternals.get(options, endpoint))).isAutoReconnect();
  }

  /** The commands that wait for a connection. */
  Queue<?> offlineQueueOf(DefaultEndpoint endpoint) {
    return (Queue<?>) requireNonNull(JdkInternals.get(offline, endpoint));
  }

  /** The commands that await their replies, oldest first. Only the event loop may look at them. */
  @SuppressWarnings("unchecked")
  Queue<RedisCommand<?, ?, ?>> unansweredOn(Channel open) {
    CommandHandler handler = open.pipeline().get(CommandHandler.class);
    return handler == null
        ? new ArrayDeque<>()
        : (Queue<RedisCommand<?, ?, ?>>) requireNonNull(JdkInternals.get(stack, handler));
  }

  /** Lettuce 5 stays in a transaction whose MULTI has failed, and then answers all with null. */
  void forgetTransaction(DefaultEndpoint endpoint) {
    Object connection = JdkInternals.get(facade, endpoint);
    if (connection instanceof StatefulRedisConnectionImpl) {
      JdkInternals.set(multi, connection, null);
    }
  }

  /** Runs no codec of the application's, so an argument that needs one comes out empty. */
  private Iterator<byte[]> wordsOf(RedisCommand<?, ?, ?> command) {
    List<byte[]> words = new ArrayList<>();
    Object all = arguments.of(command.getArgs());
    for (Object argument : all instanceof List ? (List<?>) all : new ArrayList<>()) {
      Object word = value.of(argument);
      byte[] text = word instanceof String ? ((String) word).getBytes(ISO_8859_1) : new byte[0];
      words.add(word instanceof byte[] ? (byte[]) word : text);
    }
    return words.iterator();
  }
}
