package io.seawall.client.redis.jedis;

import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import io.seawall.guard.Problem.Reason;
import io.seawall.jvm.Callers;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.util.function.Predicate;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;

/** Jedis's own exceptions for what a policy does. */
final class Failures {
  private static final String JEDIS = "redis.clients.jedis.";

  private Failures() {}

  static JedisException of(Problem problem) {
    String message = problem.message();
    Exception cause =
        problem.isTimeout() ? new SocketTimeoutException(message) : new ConnectException(message);
    boolean isALimit = problem.reason == Reason.BULKHEAD || problem.reason == Reason.RATE_LIMIT;
    // A cluster would take it for a dead node, sleep, and ask for the slots again.
    return isALimit && wouldBeResent()
        ? new JedisException(message, cause)
        : new JedisConnectionException(message, cause);
  }

  /** Whether Jedis has failed since a tcp or call policy closed its socket. */
  static boolean isAnotherPolicysTimeout(Throwable failure) {
    Throwable cause = failure instanceof JedisConnectionException ? failure.getCause() : null;
    return cause != null && String.valueOf(cause.getMessage()).startsWith("seawall: timeout");
  }

  /** A timeout of a type that Jedis does not answer by sending the command again. */
  static JedisException withoutResend(Throwable timeout) {
    return new JedisException(timeout.getMessage(), timeout.getCause());
  }

  /** The same timeout with this thread's stack. */
  static JedisException again(Throwable timeout) {
    return new JedisConnectionException(timeout.getMessage(), timeout.getCause());
  }

  static JedisException closed(String consequence) {
    return new JedisConnectionException(
        "seawall: timeout: the connection was closed at an earlier timeout, " + consequence);
  }

  static JedisException interrupted(InterruptedException interrupt) {
    Thread.currentThread().interrupt();
    return new JedisException(interrupt);
  }

  /** Whether a cluster, or another part of Jedis that retries, is making this call. */
  static boolean wouldBeResent() {
    return isCalledBy(
        name ->
            name.equals("JedisClusterCommand")
                || name.equals("executors.ClusterCommandExecutor")
                || name.equals("executors.RetryableCommandExecutor")
                || name.equals("executors.CircuitBreakerCommandExecutor")
                || (name.startsWith("mcf.") && name.endsWith("CommandExecutor")));
  }

  /** Whether this call is in the one kind of transaction that reads a reply for each command. */
  static boolean isInReliableTransaction() {
    return isCalledBy("ReliableTransaction"::equals);
  }

  /**
   * Whether the guard may be about to reject part of a pipeline over several servers, which takes a
   * connection for each as it goes.
   */
  static boolean wouldSplitAPipeline(Guard guard) {
    return (guard.isBreaking() || guard.rejectsAtOnce())
        && isCalledBy(name -> name.equals("MultiNodePipelineBase"));
  }

  private static boolean isCalledBy(Predicate<String> ofJedis) {
    for (Class<?> caller : Callers.onThisThread()) {
      String name = caller.getName();
      if (name.startsWith(JEDIS) && ofJedis.test(name.substring(JEDIS.length()))) {
        return true;
      }
    }
    return false;
  }
}
