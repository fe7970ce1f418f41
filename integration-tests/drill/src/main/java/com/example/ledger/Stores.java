package com.example.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.stub.ClientCalls;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Scanner;
import javax.naming.Context;
import javax.naming.directory.BasicAttributes;
import javax.naming.directory.DirContext;
import javax.naming.directory.InitialDirContext;
import redis.clients.jedis.Jedis;

/** Opens a store through the client that is named. Each thread has its own. */
public final class Stores {
  private static final MethodDescriptor.Marshaller<String> TEXT =
      new MethodDescriptor.Marshaller<String>() {
        @Override
        public InputStream stream(String text) {
          return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream bytes) {
          return new Scanner(bytes, "UTF-8").next();
        }
      };

  public static final MethodDescriptor<String, String> WRITE =
      MethodDescriptor.newBuilder(TEXT, TEXT)
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("Ledger/Write")
          .build();

  private static final HikariDataSource POOL = new HikariDataSource();

  private Stores() {}

  static Store open(String client, String url) throws SQLException {
    switch (client) {
      case "hikari":
        if (POOL.getJdbcUrl() == null) {
          POOL.setJdbcUrl(url);
          POOL.setMaximumPoolSize(4);
        }
        return entry -> {
          try (Connection connection = POOL.getConnection()) {
            insert(connection, entry);
          }
        };
      case "kept":
        // A pool that never checks a connection, nor replaces one.
        Connection kept = DriverManager.getConnection(url);
        return entry -> insert(kept, entry);
      case "jedis":
        return entry -> {
          try (Jedis jedis = new Jedis(URI.create(url), 0)) {
            jedis.rpush("entries", entry);
          }
        };
      case "lettuce":
        RedisCommands<String, String> lettuce = RedisClient.create(url).connect().sync();
        return entry -> lettuce.rpush("entries", entry);
      case "grpc":
        Channel channel = ManagedChannelBuilder.forTarget(url).usePlaintext().build();
        return entry -> ClientCalls.blockingUnaryCall(channel, WRITE, CallOptions.DEFAULT, entry);
      case "ldap":
        return entry -> addToDirectory(url, entry);
      case "socket":
        return entry -> postByHand(URI.create(url + entry));
      default:
        return HttpStores.open(client, url);
    }
  }

  private static void insert(Connection connection, String entry) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate("insert into entries values ('" + entry + "', 'marker-literal')");
    }
  }

  @SuppressWarnings("BanJNDI") // It is the client under test.
  private static void addToDirectory(String url, String entry) throws Exception {
    Properties settings = new Properties();
    settings.put(Context.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.ldap.LdapCtxFactory");
    settings.put(Context.PROVIDER_URL, url);
    DirContext directory = new InitialDirContext(settings);
    try {
      directory.createSubcontext("cn=" + entry, new BasicAttributes("objectClass", "top")).close();
    } finally {
      directory.close();
    }
  }

  public static void postByHand(URI to) throws IOException {
    try (Socket socket = new Socket(to.getHost(), to.getPort())) {
      socket
          .getOutputStream()
          .write(("POST " + to.getPath() + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
      if (socket.getInputStream().read() < 0) {
        throw new EOFException();
      }
    }
  }
}
