package io.seawall.client.jdbc.connection;

import io.seawall.instrument.hook.Action;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** A thread as connections see it: which one it used last, and which call it has in a driver. */
public abstract class CallingThread {
  /** The state that this thread found last, which it most often needs next. */
  @Nullable ConnectionState lastState;

  /** The innermost call that a driver is running. */
  public @Nullable DriverCall driverCall;

  /** Tells the outermost call that a driver is running from this thread's later ones. */
  public int callsBegun;

  /** The identity hash of the innermost connection that the last {@code getMetaData} reached. */
  public int lastAskedForMetadata;

  /** Not so while a pool checks an idle connection, which may be older than the agent. */
  protected abstract boolean mayBeLoggingIn();

  @Nullable ConnectionState lastStateIfOf(Connection connection) {
    return lastState != null && lastState.connection() == connection ? lastState : null;
  }

  /** Runs the real method, so that the driver's own calls within it are known as such. */
  public @Nullable Object proceed(Action action, DriverCall next) throws Throwable {
    DriverCall outer = driverCall;
    begin(next);
    try {
      return action.proceed();
    } finally {
      driverCall = outer;
    }
  }

  /** The caller puts back the earlier {@link #driverCall} in a {@code finally}. */
  public void begin(DriverCall next) {
    ConnectionState state = next.state();
    callsBegun += driverCall == null ? 1 : 0;
    driverCall = next;
    if (state.lastCaller != this) {
      state.lastCaller = this;
    }
  }

  /** Another thread whose call on that connection this one's next would have to wait for. */
  public @Nullable CallingThread aheadOn(ConnectionState state) {
    CallingThread other = state.lastCaller;
    return other != null && other != this && other.isBusyOn(state) ? other : null;
  }

  public boolean isBusyOn(ConnectionState state) {
    DriverCall current = driverCall;
    return current != null && current.state() == state;
  }
}
