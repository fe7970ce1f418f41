package io.seawall.client.jdbc;

import static java.util.Objects.requireNonNull;

import io.seawall.guard.Attempt;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.guard.Role;
import io.seawall.hook.Invocation;
import io.seawall.route.Route;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Guards logins and borrows. */
final class Connects {
  private final Links links;
  private final Origins origins;

  Connects(Links links) {
    this.links = links;
    origins = new Origins(links);
  }

  @Nullable Object login(Invocation invocation, JdbcThread thread) throws Throwable {
    String url = (String) invocation.arguments()[0];
    // DriverManager offers each URL to every driver.
    if (url == null || !accepts((Driver) invocation.receiver(), url)) {
      return invocation.proceed();
    }
    return new Request(invocation, thread, links.routeTo(url), null).run();
  }

  private static boolean accepts(Driver driver, String url) {
    try {
      return driver.acceptsURL(url);
    } catch (SQLException malformed) {
      return false;
    }
  }

  @Nullable Object borrow(Invocation invocation, JdbcThread thread) throws Throwable {
    Object source = invocation.receiver();
    SourceType type = SourceType.of(source);
    return new Request(invocation, thread, origins.routeOf(source, type), type).run();
  }

  /** One call by the application, over all its tries. */
  private final class Request {
    private final Invocation invocation;
    private final JdbcThread thread;

    /** Null for a data source that has yet to show where it leads. */
    private final @Nullable Route route;

    /** Null for a driver. */
    private final @Nullable SourceType source;

    Request(
        Invocation invocation,
        JdbcThread thread,
        @Nullable Route route,
        @Nullable SourceType source) {
      this.invocation = invocation;
      this.thread = thread;
      this.route = route;
      this.source = source;
    }

    @Nullable Object run() throws Throwable {
      Connect outer = thread.connect;
      boolean within = outer != null && outer.isMatched();
      Guard guard = within || route == null ? null : Guard.unlessOff(match(route));
      if (guard == null || (outer != null && outer.covers(guard))) {
        return connect(newConnect(null));
      }
      Role role = isPoolsOwn() || guard == thread.busyGuard ? Role.UPKEEP : Role.CONNECT;
      Attempt attempt = guard.begin(role);
      Problem refusal = Call.awaitAdmission(attempt);
      if (refusal != null) {
        throw SqlErrors.refusedConnect(refusal);
      }
      while (true) {
        Connect connect = newConnect(attempt);
        try {
          Object connection = connect(connect);
          // A slow wait for the pool must not count against the database.
          attempt.end(Outcome.SUCCESS, 0);
          return connection;
        } catch (SQLException failure) {
          boolean blamed =
              attempt.injected() != null
                  || (connect.reachedForServer()
                      && (connect.timedOut() || SqlErrors.blamesDestination(failure)));
          attempt.end(blamed ? Outcome.FAILURE : Outcome.IGNORED);
          boolean mayPass =
              attempt.injected() != null || connect.timedOut() || SqlErrors.mayPass(failure);
          // A pool tries again by itself.
          Attempt next = blamed && mayPass && role == Role.CONNECT ? attempt.retry(0) : null;
          if (next == null || Call.awaitAdmission(next) != null) {
            throw failure;
          }
          attempt = next;
        } catch (RuntimeException | Error unchecked) {
          attempt.end(Outcome.IGNORED);
          throw unchecked;
        }
      }
    }

    private @Nullable Guard match(Route to) {
      return to.match("", "", invocation.site());
    }

    /** A login is slow enough to afford a look at the stack; a borrow is not. */
    private boolean isPoolsOwn() {
      return source == null ? Pools.isOnThisStack() : Pools.owns(invocation.site());
    }

    /** An interrupt would close the files of an embedded database. */
    private Connect newConnect(@Nullable Attempt attempt) {
      boolean mayInterrupt =
          (source != null && source.isKnownPool)
              || route == null
              || !Link.isEmbedded(route.destination);
      return new Connect(thread, attempt, source == null, mayInterrupt);
    }

    private @Nullable Object connect(Connect connect) throws Throwable {
      int returnedBefore = thread.connectionsReturned;
      Object result = connect.run(invocation, thread);
      if (!(result instanceof Connection)) {
        return result;
      }
      Connection connection = (Connection) result;
      boolean isInnermost = thread.connectionsReturned++ == returnedBefore;
      if (isInnermost && source == null) {
        links.opened(connection, requireNonNull(route), connect.sockets);
      } else if (isInnermost) {
        origins.gave(invocation.receiver(), route, connection, connect.sockets, thread);
      } else if (route == null && source != null && source.isKnownPool) {
        origins.poolPassedOn(invocation.receiver(), connection, thread);
      }
      TomcatPool tomcat = source != null && connect.isEnforced() ? source.tomcat : null;
      return tomcat != null && tomcat.discardIfBroken(connection, links)
          ? connect(newConnect(connect.ownAttempt()))
          : connection;
    }
  }
}
