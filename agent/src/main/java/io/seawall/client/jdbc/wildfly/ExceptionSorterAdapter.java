package io.seawall.client.jdbc.wildfly;

import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * With no exception sorter, WildFly takes every failed commit for a rollback. This tells it when we
 * have dropped the connection, so that it reports the outcome as unknown.
 */
public final class ExceptionSorterAdapter implements Adapter {
  public ExceptionSorterAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    SQLException failure = (SQLException) invocation.arguments()[0];
    boolean droppedByUs =
        failure != null
            && String.valueOf(failure.getMessage()).startsWith("seawall: timeout")
            && String.valueOf(failure.getSQLState()).startsWith("08");
    return droppedByUs ? true : invocation.proceed();
  }
}
