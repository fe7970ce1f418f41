package io.seawall.client.redis.lettuce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.StatefulRedisConnectionImpl;
import io.lettuce.core.protocol.CommandHandler;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.DecoratedCommand;
import io.lettuce.core.protocol.DefaultEndpoint;
import io.lettuce.core.protocol.ProtocolKeyword;
import io.lettuce.core.protocol.RedisCommand;
import io.netty.channel.Channel;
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
import org.jspecify.annotations.Nullable;

/** The private parts of Lettuce, in all its versions. */
final class Internals {
  private final Field channel = JdkInternals.field(DefaultEndpoint.class, "channel");
  private final Field autoFlush = JdkInternals.field(DefaultEndpoint.class, "autoFlushCommands");
  private final Field options = JdkInternals.field(DefaultEndpoint.class, "clientOptions");
  private final Field offline = JdkInternals.field(DefaultEndpoint.class, "disconnectedBuffer");
  private final Field facade = JdkInternals.field(DefaultEndpoint.class, "connectionFacade");
  private final Field stack = JdkInternals.field(CommandHandler.class, "stack");
  private final Field multi = JdkInternals.field(StatefulRedisConnectionImpl.class, "multi");
  private final NamedField arguments = new NamedField("singularArguments");
  private final NamedField value = new NamedField("val", "key");

  Internals() throws ReflectiveOperationException {}

  /** Null for a Unix socket. The address keeps the name that the application gave. */
  static @Nullable Destination serverOf(Channel channel) {
    SocketAddress peer = channel.remoteAddress();
    if (!(peer instanceof InetSocketAddress)) {
      return null;
    }
    InetSocketAddress address = (InetSocketAddress) peer;
    return Destination.of(Protocol.REDIS, address.getHostString(), address.getPort());
  }

  /** The innermost layer of this type. */
  static <T> @Nullable T layerOf(RedisCommand<?, ?, ?> command, Class<T> type) {
    T found = null;
    Object layer = command;
    while (layer != null) {
      found = type.isInstance(layer) ? type.cast(layer) : found;
      layer =
          layer instanceof DecoratedCommand
              ? ((DecoratedCommand<?, ?, ?>) layer).getDelegate()
              : null;
    }
    return found;
  }

  Verb verbOf(RedisCommand<?, ?, ?> command) {
    ProtocolKeyword type = command.getType();
    String name =
        type instanceof CommandType ? ((CommandType) type).name() : Verb.nameOf(type.getBytes());
    return Verb.of(name, () -> wordsOf(command));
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
