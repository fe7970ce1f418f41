package io.seawall.client.jdbc.xa;

import io.seawall.client.jdbc.Operation;
import io.seawall.client.jdbc.XaBranches;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import java.sql.SQLException;
import java.util.Base64;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/**
 * Guards a driver's {@code XAResource}, in the terms that let a transaction manager recover: {@code
 * XA_RB…} only for a branch that is certainly rolled back, and else {@code XAER_RMFAIL}, after
 * which the manager asks the database again.
 */
public final class XaAdapter implements Adapter {
  private final XaBranches branches;

  public XaAdapter(Routes routes) {
    branches = new XaBranches(routes);
  }

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object[] arguments = invocation.arguments();
    XaBranches.Resource resource = arguments[0] == null ? null : branches.resourceOf(invocation);
    if (resource == null) {
      return invocation.proceed();
    }
    Operation operation = (Operation) invocation.operation();
    if (operation == Operation.XA_RECOVERY) {
      return run(resource, null, XAException.XAER_RMFAIL);
    }
    Xid xid = (Xid) arguments[0];
    String id = idOf(xid);
    if (operation == Operation.XA_START) {
      run(resource, id, XAException.XAER_RMFAIL);
      resource.started(id, (Integer) arguments[1] != XAResource.TMNOFLAGS);
      return null;
    }
    if (operation == Operation.XA_END) {
      try {
        // The server rolls back an unprepared branch whose connection is gone.
        return run(resource, id, XAException.XA_RBCOMMFAIL);
      } finally {
        resource.ended(id);
      }
    }
    resource.ended(id);
    if (operation == Operation.XA_PREPARE) {
      failIfDoomed(invocation, resource, xid);
      return prepare(resource, id);
    }
    try {
      if (operation == Operation.XA_COMMIT && (Boolean) arguments[1]) {
        failIfDoomed(invocation, resource, xid);
      }
      return run(resource, id, XAException.XAER_RMFAIL);
    } finally {
      resource.completed(id);
    }
  }

  /** No second phase follows for a branch that only read, or that failed. */
  private static @Nullable Object prepare(XaBranches.Resource resource, String id)
      throws Throwable {
    Object vote = null;
    try {
      vote = run(resource, id, XAException.XAER_RMFAIL);
      return vote;
    } finally {
      if (!Integer.valueOf(XAResource.XA_OK).equals(vote)) {
        resource.completed(id);
      }
    }
  }

  /** A manager that gets {@code XA_RB…} sends no rollback, so that is ours to do. */
  private static void failIfDoomed(Invocation invocation, XaBranches.Resource resource, Xid xid)
      throws XAException {
    SQLException objection = resource.objection(idOf(xid));
    if (objection == null) {
      return;
    }
    try {
      ((XAResource) invocation.receiver()).rollback(xid);
    } catch (XAException failure) {
      if (!resource.isBroken() && !isRolledBack(failure)) {
        throw failed(XAException.XAER_RMERR, objection);
      }
    }
    throw failed(XAException.XA_RBTIMEOUT, objection);
  }

  private static @Nullable Object run(
      XaBranches.Resource resource, @Nullable String id, int codeIfLost) throws Throwable {
    try {
      return resource.run(id);
    } catch (SQLException timeout) {
      throw failed(codeIfLost, timeout);
    } catch (XAException failure) {
      // MariaDB's driver has code 0 for a closed connection, which Narayana takes for a heuristic.
      throw resource.isBroken() ? failed(codeIfLost, failure) : failure;
    }
  }

  private static boolean isRolledBack(XAException failure) {
    return failure.errorCode >= XAException.XA_RBBASE && failure.errorCode <= XAException.XA_RBEND;
  }

  private static XAException failed(int code, Exception cause) {
    XAException failure = new XAException(cause.getMessage());
    failure.errorCode = code;
    failure.initCause(cause);
    return failure;
  }

  private static String idOf(Xid xid) {
    return xid.getFormatId()
        + " "
        + text(xid.getGlobalTransactionId())
        + " "
        + text(xid.getBranchQualifier());
  }

  private static String text(byte @Nullable [] bytes) {
    return bytes == null ? "" : Base64.getEncoder().encodeToString(bytes);
  }
}
