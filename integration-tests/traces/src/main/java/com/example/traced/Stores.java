package com.example.traced;

import com.zaxxer.hikari.HikariDataSource;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import redis.clients.jedis.Jedis;

/** Calls to Redis and PostgreSQL. */
final class Stores {
  private Stores() {}

  static String jedis(String url) {
    try (Jedis jedis = new Jedis(URI.create(url), 60_000)) {
      return jedis.set("key", "value");
    }
  }

  static String lettuce(String url) throws Exception {
    try (RedisClient client = RedisClient.create(url);
        StatefulRedisConnection<String, String> connection = client.connect()) {
      return connection.async().set("key", "value").get();
    }
  }

  /** The target is a URL and a statement, with a space between them. */
  static boolean jdbc(String target, boolean pooled) throws SQLException {
    String[] parts = target.split(" ", 2);
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(parts[0]);
      pool.setMaximumPoolSize(1);
      try (Connection connection =
              pooled ? pool.getConnection() : DriverManager.getConnection(parts[0]);
          Statement statement = connection.createStatement()) {
        return statement.execute(parts[1]);
      }
    }
  }
}
