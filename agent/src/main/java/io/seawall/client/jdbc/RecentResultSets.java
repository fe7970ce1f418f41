package io.seawall.client.jdbc;

import java.lang.ref.WeakReference;
import java.sql.ResultSet;
import org.jspecify.annotations.Nullable;

/** The result sets that a thread read last, so that a row costs no look-up and no allocation. */
final class RecentResultSets {
  private static final int SIZE = 4;

  private final @Nullable Entry[] entries = new Entry[SIZE];
  private int newest;

  /** A result set that is not timed, unless this is a {@link TimedResultSet}. */
  static class Entry extends WeakReference<ResultSet> {
    Entry(ResultSet rows) {
      super(rows);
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

  void add(Entry entry) {
    newest = (newest + 1) & (SIZE - 1);
    entries[newest] = entry;
  }

  /** A driver may use the same object for another query. */
  void remove(Entry entry) {
    for (int i = 0; i < SIZE; i++) {
      if (entries[i] == entry) {
        entries[i] = null;
      }
    }
  }
}
