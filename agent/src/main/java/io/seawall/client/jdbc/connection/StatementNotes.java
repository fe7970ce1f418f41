package io.seawall.client.jdbc.connection;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.jdbc.sql.Sql;
import io.seawall.guard.Guard;
import java.io.InputStream;
import java.io.Reader;
import java.lang.ref.Reference;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLXML;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** What is remembered of a statement. A plain query, the usual case, needs no entry. */
public final class StatementNotes {
  private final WeakIdentityMap<Object, Sql> unusualSql = new WeakIdentityMap<>();
  private final WeakIdentityMap<Object, Sql> batches = new WeakIdentityMap<>();
  private final WeakIdentityMap<Object, Boolean> streaming = new WeakIdentityMap<>();
  private final WeakIdentityMap<Object, Guard> matches = new WeakIdentityMap<>();

  /** Cached, since {@code instanceof} an interface is slow when false, as it nearly always is. */
  private final ClassValue<Boolean> streams =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return InputStream.class.isAssignableFrom(type)
              || Reader.class.isAssignableFrom(type)
              || Blob.class.isAssignableFrom(type)
              || Clob.class.isAssignableFrom(type)
              || SQLXML.class.isAssignableFrom(type);
        }
      };

  static final class Prepared {
    final Reference<Object> statement;
    final Sql sql;

    Prepared(Reference<Object> statement, Sql sql) {
      this.statement = statement;
      this.sql = sql;
    }
  }

  public void prepared(Object statement, Sql sql, ConnectionState state) {
    if (sql != Sql.QUERY) {
      state.latestUnusual = new Prepared(unusualSql.put(statement, sql), sql);
    }
  }

  /** Null for a query, and for a statement that was prepared before the agent was attached. */
  public @Nullable Sql sqlOf(Statement prepared, ConnectionState state) {
    Prepared latest = state.latestUnusual;
    if (latest == null) {
      return null;
    }
    // A statement is most often executed just after it was prepared.
    return latest.statement.get() == prepared ? latest.sql : unusualSql.get(prepared);
  }

  public void addedToBatch(Statement statement, Sql sql) {
    Sql before = batches.get(statement);
    batches.put(statement, before == null ? sql : before.followedBy(sql));
  }

  /** The texts that were added since the batch last ran or was cleared, if any. */
  public @Nullable Sql takeBatch(Statement statement) {
    return batches.remove(statement);
  }

  public void bound(Object statement, @Nullable Object value) {
    if (value != null && streams.get(value.getClass())) {
      streaming.put(statement, true);
    }
  }

  public boolean everHadAStream(Statement statement) {
    return streaming.get(statement) != null;
  }

  public void executed(Statement statement, ConnectionState state, @Nullable Guard match) {
    // Storing a reference costs a write barrier, and it is most often there already.
    if (state.latestMatch != match) {
      state.latestMatch = match;
    }
    if (!state.route.dependsOnTheCaller()) {
      return;
    }
    if (match == null) {
      matches.remove(statement);
    } else if (matches.get(statement) != match) {
      matches.put(statement, match);
    }
  }

  /** The guard of a statement's latest execute. */
  public @Nullable Guard guardOf(Statement statement, ConnectionState state) {
    return Guard.unlessOff(
        state.route.dependsOnTheCaller() ? matches.get(statement) : state.latestMatch);
  }
}
