package com.example.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs each line of input as a statement, on a pool of one connection that waits for 1 s. */
public final class Ledger {
  private Ledger() {}

  public static void main(String[] args) throws IOException {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(args[0]);
    pool.setMaximumPoolSize(1);
    pool.setConnectionTimeout(1_000);
    pool.setValidationTimeout(250);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement()) {
        System.out.println(statement.execute(line));
      } catch (SQLException failure) {
        System.out.println(failure.toString().replace('\n', ' '));
      }
    }
    System.exit(0);
  }
}
