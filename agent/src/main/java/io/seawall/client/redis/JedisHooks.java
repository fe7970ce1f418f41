package io.seawall.client.redis;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Client.Api;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/**
 * Where Jedis is hooked. Single commands, pipelines and transactions meet only at the methods that
 * write a command and read a reply.
 */
public final class JedisHooks {
  private static final String PACKAGE = "redis/clients/jedis/";
  private static final String CONNECTION = PACKAGE + "Connection";

  /** Public, since the adapter is in another class loader. */
  public enum Operation {
    CONNECT,
    SEND,
    FLUSH,
    READ,
    END_BLOCKING,
    DISCONNECT,
    BORROW,
    RETURN_BROKEN,
    CHOOSE_SHARD,
    SYNC_NODES,
    CLOSE_PIPELINE
  }

  private JedisHooks() {}

  public static Client client() {
    String jedis = "L" + PACKAGE + "Jedis;";
    String connection = "L" + CONNECTION + ";";
    return new Client(
            "io.seawall.client.redis.jedis.JedisAdapter",
            "redis.clients.jedis.Connection",
            Arrays.asList(
                open("Connection", "connect", "()V", Operation.CONNECT)
                    .withPrologueIn(CONNECTION, PACKAGE + "BinaryClient"),
                open(
                    "Connection",
                    "sendCommand",
                    "(L" + PACKAGE + "CommandArguments;)V",
                    Operation.SEND),
                // 3.x, then 2.x, of which some builds of 2.7 have a type of their own.
                send("commands/ProtocolCommand;[[B)V"),
                send("Protocol$Command;[[B)" + connection),
                send("Protocol$Command;)" + connection),
                send("ProtocolCommand;[[B)" + connection),
                send("ProtocolCommand;)" + connection),
                hidden("flush", "()V", Operation.FLUSH),
                hidden("readProtocolWithCheckingBroken", "()Ljava/lang/Object;", Operation.READ),
                Hook.notice(CONNECTION, "rollbackTimeout", "()V", Operation.END_BLOCKING),
                Hook.notice(CONNECTION, "disconnect", "()V", Operation.DISCONNECT),
                open("JedisPool", "getResource", "()" + jedis, Operation.BORROW),
                open("JedisSentinelPool", "getResource", "()" + jedis, Operation.BORROW),
                open("ConnectionPool", "getResource", "()" + connection, Operation.BORROW),
                returnBroken("util/Pool", "Ljava/lang/Object;"),
                returnBroken("JedisPool", jedis),
                returnBroken("JedisSentinelPool", jedis),
                chooseShard("Ljava/lang/String;"),
                chooseShard("[B"),
                open("MultiNodePipelineBase", "sync", "()V", Operation.SYNC_NODES),
                open("Pipeline", "close", "()V", Operation.CLOSE_PIPELINE)))
        .inPackages("redis.clients")
        .calledThrough(
            new Api(
                "Jedis",
                "(?!<init>|close|toString|hashCode|equals|builder|create|is[A-Z])\\w+",
                PACKAGE,
                "Jedis",
                "BinaryJedis",
                "ShardedJedis",
                "JedisCluster",
                "UnifiedJedis",
                "JedisPooled",
                "JedisSentineled",
                "RedisClient",
                "RedisClusterClient",
                "RedisSentinelClient",
                "JedisCommands",
                "commands/JedisCommands"));
  }

  private static Hook send(String restOfDescriptor) {
    return hidden("sendCommand", "(L" + PACKAGE + restOfDescriptor, Operation.SEND);
  }

  private static Hook returnBroken(String type, String resource) {
    return open(type, "returnBrokenResource", "(" + resource + ")V", Operation.RETURN_BROKEN)
        .asProtected();
  }

  private static Hook chooseShard(String key) {
    String descriptor = "(" + key + ")L" + PACKAGE + "Client;";
    return open("ShardedJedisPipeline", "getClient", descriptor, Operation.CHOOSE_SHARD)
        .asProtected();
  }

  private static Hook hidden(String name, String descriptor, Operation operation) {
    return open("Connection", name, descriptor, operation).asProtected();
  }

  private static Hook open(String type, String name, String descriptor, Operation operation) {
    return Hook.around(PACKAGE + type, name, descriptor, operation).withPrologueIn(PACKAGE + type);
  }
}
