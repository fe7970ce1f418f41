package com.example.shop;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A query that has lost its join condition, and would run for hours. */
final class SalesReport {
  private SalesReport() {}

  static String run(Connection database) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(
          "select sum(a.x * b.x) from system_range(1, 1000000) a, system_range(1, 1000000) b");
      return "ok";
    }
  }
}
