package io.seawall.it.reach.app.call;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.rmi.RemoteException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** Methods that declare and throw all sorts. */
public final class Failures {
  private static final Map<String, AtomicInteger> RUNS = new ConcurrentHashMap<>();

  private Failures() {}

  public static final class NoFundsException extends Exception {
    private static final long serialVersionUID = 1;

    public NoFundsException(String message) {
      super(message);
    }
  }

  public static void declaresIo(String[] none) throws IOException {}

  public static void declaresRemote(String[] none) throws NoFundsException, RemoteException {}

  public static void declaresSql(String[] none) throws SQLException {}

  public static void declaresFunds(String[] none) throws NoFundsException {}

  public static void declaresTimeout(String[] none) throws InterruptedException, TimeoutException {
    Thread.sleep(30_000);
  }

  public static void counted(String[] kind) throws NoFundsException {
    fail(kind[0]);
  }

  public static void retried(String[] kind) throws NoFundsException {
    fail(kind[0]);
  }

  public static void inheritsRetry(String[] kind) throws NoFundsException {
    fail(kind[0]);
  }

  public static void upload(String[] kind) throws NoFundsException {
    retried(kind[0], new ByteArrayInputStream(new byte[1]));
  }

  public static int runs(String[] kind) {
    return RUNS.remove(kind[0]).get();
  }

  private static void retried(String kind, InputStream body) throws NoFundsException {
    fail(kind + (body == null ? "none" : ""));
  }

  private static void fail(String kind) throws NoFundsException {
    RUNS.computeIfAbsent(kind, any -> new AtomicInteger()).incrementAndGet();
    if (kind.equals("funds")) {
      throw new NoFundsException("none");
    }
    throw new IllegalStateException(new IOException("reset"));
  }
}
