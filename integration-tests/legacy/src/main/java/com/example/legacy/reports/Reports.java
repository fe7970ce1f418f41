package com.example.legacy.reports;

import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Reads with JdbcTemplate. */
public final class Reports {
  private final JdbcTemplate template;

  public Reports(DataSource pool) {
    template = new JdbcTemplate(pool);
  }

  /** The database takes this many seconds over it. */
  public String countOrders(double seconds) {
    String sql = "select (select count(*) from orders) from pg_sleep(?)";
    return template.queryForObject(sql, Long.class, seconds) + " orders";
  }
}
