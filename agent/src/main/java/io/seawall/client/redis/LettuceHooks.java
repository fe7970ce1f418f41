package io.seawall.client.redis;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/** Where Lettuce is hooked: at the endpoint of one server, below all of its APIs and routing. */
public final class LettuceHooks {
  private static final String PACKAGE = "io/lettuce/core/";
  private static final String ENDPOINT = PACKAGE + "protocol/DefaultEndpoint";
  private static final String SPRING = "org/springframework/data/redis/connection/lettuce/";
  private static final String FACTORY = SPRING + "LettuceConnectionFactory";
  private static final String SHARED = FACTORY + "$SharedConnection";

  /** Public, since the adapter is in another class loader. */
  public enum Operation {
    WRITE,
    WRITE_ALL,
    FLUSH,
    ACTIVATE,
    REGISTER,
    OPEN_PIPELINE,
    ASK_FOR_SHARED,
    CONNECT_SHARED
  }

  private LettuceHooks() {}

  public static Client client() {
    String command = "L" + PACKAGE + "protocol/RedisCommand;";
    String commands = "Ljava/util/Collection;";
    String givesConnection = "()L" + PACKAGE + "api/StatefulConnection;";
    return new Client(
            "io.seawall.client.redis.lettuce.LettuceAdapter",
            "io.lettuce.core.protocol.DefaultEndpoint",
            Arrays.asList(
                ofEndpoint("write", "(" + command + ")" + command, Operation.WRITE),
                ofEndpoint("write", "(" + commands + ")" + commands, Operation.WRITE_ALL),
                ofEndpoint("flushCommands", "()V", Operation.FLUSH),
                ofEndpoint(
                    "notifyChannelActive", "(Lio/netty/channel/Channel;)V", Operation.ACTIVATE),
                Hook.notice(
                    PACKAGE + "protocol/CommandHandler",
                    "channelRegistered",
                    "(Lio/netty/channel/ChannelHandlerContext;)V",
                    Operation.REGISTER),
                // Spring flushes each command of a pipeline, so Lettuce does not know of it.
                Hook.notice(
                    SPRING + "LettuceConnection", "openPipeline", "()V", Operation.OPEN_PIPELINE),
                askForShared("getOrCreateSharedConnection"),
                askForShared("getOrCreateSharedReactiveConnection"),
                Hook.around(
                        SHARED, "getNativeConnection", givesConnection, Operation.CONNECT_SHARED)
                    .withPrologueIn(SHARED)
                    .asProtected()))
        .inPackages("io.lettuce")
        .calledThrough(
            new Api(
                "Lettuce",
                "(?!getStatefulConnection|setTimeout|setAutoFlushCommands|isOpen)\\w+",
                PACKAGE,
                "api/sync/RedisCommands",
                "api/async/RedisAsyncCommands",
                "api/reactive/RedisReactiveCommands",
                "cluster/api/sync/RedisClusterCommands",
                "cluster/api/sync/RedisAdvancedClusterCommands",
                "cluster/api/async/RedisClusterAsyncCommands",
                "cluster/api/async/RedisAdvancedClusterAsyncCommands",
                "cluster/api/reactive/RedisClusterReactiveCommands",
                "cluster/api/reactive/RedisAdvancedClusterReactiveCommands"));
  }

  private static Hook askForShared(String name) {
    return Hook.notice(FACTORY, name, "()L" + SHARED + ";", Operation.ASK_FOR_SHARED);
  }

  private static Hook ofEndpoint(String name, String descriptor, Operation operation) {
    return Hook.around(ENDPOINT, name, descriptor, operation)
        .withPrologueIn(
            ENDPOINT,
            PACKAGE + "pubsub/PubSubEndpoint",
            PACKAGE + "failover/DatabaseEndpointImpl",
            PACKAGE + "failover/DatabasePubSubEndpointImpl");
  }
}
