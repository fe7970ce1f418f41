package io.seawall.client.jdbc;

import io.seawall.guard.Guard;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The result sets that a thread read last, so that a row costs no look-up and no allocation. */
final class RecentRows {
  private static final int SIZE = 4;

  private final @Nullable Entry[] entries = new Entry[SIZE];
  private int newest;

  /** A result set that is left alone. */
  static class Entry extends WeakReference<ResultSet> {
    Entry(ResultSet rows) {
      super(rows);
    }
  }

  static final class Guarded extends Entry {
    final Guard guard;
    final Link link;
    final WeakReference<Statement> statement;
    final WeakReference<Connection> connection;

    Guarded(ResultSet rows, Guard guard, Link link, Statement statement, Connection connection) {
      super(rows);
      this.guard = guard;
      this.link = link;
      this.statement = new WeakReference<>(statement);
      this.connection = new WeakReference<>(connection);
    }
  }

  @Nullable Entry find(ResultSet rows) {
    for (int age = 0; age < SIZE; age++) {
      Entry entry = entries[(newest - age) & (SIZE - 1)];
      if (entry != null && entry.get() == rows) {
        return entry;
      }
    }
    return null;
  }

  Entry add(Entry entry) {
    newest = (newest + 1) & (SIZE - 1);
    entries[newest] = entry;
    return entry;
  }

  /** A driver may use the same object for another query. */
  void remove(Entry entry) {
    entry.clear();
  }
}
