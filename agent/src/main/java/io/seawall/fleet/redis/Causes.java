package io.seawall.fleet.redis;

import io.seawall.jvm.log.Text;
import io.seawall.policy.settings.RedisUrl;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.util.Locale;

/** Puts failures in a user's words. Redis tells its errors apart only by their text. */
final class Causes {
  static final String SILENCE = "no answer within 1s";

  private static final int LONGEST_QUOTE = 200;
  private static final String CLIENT_CERTIFICATE =
      "if Redis asks for a client certificate, set its tls-auth-clients to no or optional";

  private Causes() {}

  /** Repeats nothing of the reply, since a server that does not know AUTH quotes its arguments. */
  static String ofLogin(String reply, RedisUrl server) {
    if (reply.startsWith("WRONGPASS") || reply.startsWith("ERR invalid password")) {
      return (server.user == null
              ? "the password was refused"
              : "the user or the password was refused; with no user, write redis://:password@host")
          + (server.passwordWasDecoded
              ? "; it was read as percent-encoded, so write a % that is part of it as %25"
              : "");
    }
    if (reply.contains("without any password") || reply.contains("no password is set")) {
      return "the URL has a password, and the server has none";
    }
    if (reply.startsWith("ERR wrong number of arguments")) {
      return "the URL has a user, which needs Redis 6 or later";
    }
    if (reply.startsWith("ERR max number of clients")) {
      return "the server has reached its maxclients";
    }
    return reply.startsWith("DENIED")
        ? "the server is in protected mode"
        : "the server does not accept AUTH";
  }

  /** For a command that has no password in it. */
  static String ofError(String reply) {
    if (reply.startsWith("NOAUTH") || reply.contains("unauthenticated")) {
      return "the server wants a password; write it as in redis://:password@host";
    }
    if (reply.contains("READONLY")) {
      return "the server is a read-only replica";
    }
    if (reply.matches("(?s)(MOVED|ASK|CLUSTERDOWN|CROSSSLOT) .*")) {
      return "the server is part of a Redis Cluster, which is not supported";
    }
    if (reply.matches("(?is)ERR unknown command .EVAL.*")) {
      return "the server runs no scripts; if it is a sentinel, list it in sentinels";
    }
    if (reply.matches("(?is)ERR unknown command .SENTINEL.*")) {
      return "the server is no sentinel";
    }
    return "the server answered " + quote(reply);
  }

  static String ofBreak(Throwable failure, RedisUrl server) {
    Throwable root = rootOf(failure);
    if (root instanceof SocketTimeoutException) {
      return SILENCE;
    }
    String text = String.valueOf(root.getMessage());
    if (text.startsWith("Unknown reply")) {
      return "the server does not speak Redis's protocol; if it uses TLS, write rediss://";
    }
    return "the connection was lost ("
        + quote(text)
        + "); "
        + (server.tls ? CLIENT_CERTIFICATE : "if the server uses TLS, write rediss://");
  }

  static String ofHandshake(Throwable failure, RedisUrl server) {
    Throwable root = rootOf(failure);
    String text = quote(String.valueOf(root.getMessage()));
    if (root instanceof SocketTimeoutException) {
      return SILENCE + " to the TLS handshake; if the server does not use TLS, write redis://";
    }
    if (!(failure.getCause() instanceof CertificateException)) {
      return "the TLS handshake failed (" + text + "); " + CLIENT_CERTIFICATE;
    }
    return String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT).contains("pkix")
        ? "the server's certificate is not trusted (" + text + "); name its issuer in ca-file"
        : "the server's certificate is not for " + server.host + " (" + text + ")";
  }

  private static Throwable rootOf(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null ? failure : rootOf(cause);
  }

  private static String quote(String text) {
    return Text.printable(text.substring(0, Math.min(text.length(), LONGEST_QUOTE)));
  }
}
