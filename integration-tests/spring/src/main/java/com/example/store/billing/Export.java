package com.example.store.billing;

import java.io.IOException;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Uses PostgreSQL's own API, which takes the driver's real objects. */
@RestController
record Export(DataSource pool, @Value("${spring.datasource.url}") String url) {
  @GetMapping("/export/direct")
  String direct() throws SQLException, IOException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return copy(connection, (PGConnection) connection);
    }
  }

  @GetMapping("/export/pooled")
  String pooled() throws SQLException, IOException {
    try (Connection connection = pool.getConnection()) {
      return copy(connection, connection.unwrap(PGConnection.class));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Identity is the question.
  private static String copy(Connection connection, PGConnection postgres)
      throws SQLException, IOException {
    StringWriter rows = new StringWriter();
    postgres.getCopyAPI().copyOut("copy (select 42) to stdout", rows);
    try (Statement statement = connection.createStatement()) {
      return "%s %s same=%s"
          .formatted(
              rows.toString().strip(),
              connection.getClass().getSimpleName(),
              statement.getConnection() == connection);
    }
  }
}
