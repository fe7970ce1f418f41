package io.seawall.client.jdbc;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;

import io.seawall.call.TimedMethod;
import io.seawall.client.jdbc.connection.DriverCall;
import io.seawall.client.jdbc.sql.Sql;
import io.seawall.guard.Problem;
import io.seawall.instrument.hook.Action;
import org.jspecify.annotations.Nullable;

/**
 * Lets a named method's timeout cancel a call that has none of its own. A closed socket would leave
 * the server working, a write still to be made, and a dead connection in the pool.
 */
final class WithinAMethod {
  private WithinAMethod() {}

  static boolean applies(JdbcThread thread) {
    return thread.context.socketListener() instanceof TimedMethod;
  }

  /** Runs the real method. A delicate one, such as a commit, is ended only if it is stuck. */
  static @Nullable Object proceed(
      Action action, JdbcThread thread, DriverCall call, OnTimeout onTimeout, boolean isDelicate)
      throws Throwable {
    Object listener = thread.context.socketListener();
    if (!(listener instanceof TimedMethod)) {
      return thread.proceed(action, call);
    }
    TimedMethod method = (TimedMethod) listener;
    // Not the thread's own, where a late cancel would hit the next call.
    DriverTimeout timeout = new DriverTimeout(method.watchdog()).watching(call, thread);
    DriverTimeout.TimedOut timedOut;
    Problem problem;
    method.callBegins(() -> timeout.armAfter(0), isDelicate);
    try {
      return timeout.proceedUnderItself(action, thread, NONE);
    } catch (DriverTimeout.TimedOut cancelled) {
      timedOut = cancelled;
    } finally {
      problem = method.callEnds();
    }
    return onTimeout.answer(timedOut, requireNonNull(problem), call, thread);
  }

  /** For any call on a connection, and for an execute. */
  static @Nullable Object proceed(JdbcInvocation call, OnTimeout onTimeout) throws Throwable {
    JdbcThread thread = call.thread;
    Object listener = thread.context.socketListener();
    if (!(listener instanceof TimedMethod)) {
      return thread.proceed(call.invocation, call);
    }
    boolean isNewWork = isNewWork(call);
    Problem objection = isNewWork ? ((TimedMethod) listener).objection() : null;
    if (objection != null) {
      throw call.rejected(objection, onTimeout);
    }
    return proceed(call.invocation, thread, call, onTimeout, !isNewWork);
  }

  private static boolean isNewWork(JdbcInvocation call) {
    Sql sql = call.sql();
    return ((Operation) call.invocation.operation()).executes()
        && !sql.onlyCommits()
        && !sql.mustNotBeRejected()
        && call.thread.connect == null
        && !call.thread.isReleasing();
  }
}
