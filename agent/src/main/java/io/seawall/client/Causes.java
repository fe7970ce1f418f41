package io.seawall.client;

import java.security.InvalidAlgorithmParameterException;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Looks through a failure and its causes, since clients and pools wrap one in another. */
public final class Causes {
  /** Causes can form a ring. */
  private static final int MOST = 16;

  private Causes() {}

  /** The failure itself comes first. */
  public static List<Throwable> of(Throwable failure) {
    List<Throwable> causes = new ArrayList<>();
    for (Throwable cause = failure;
        cause != null && causes.size() < MOST;
        cause = cause.getCause()) {
      causes.add(cause);
    }
    return causes;
  }

  public static boolean include(Throwable failure, Class<? extends Throwable> type) {
    return of(failure).stream().anyMatch(type::isInstance);
  }

  /** Whether it or a cause was thrown from within a method of this name. */
  public static boolean aroseIn(Throwable failure, String method) {
    return of(failure).stream()
        .flatMap(cause -> Arrays.stream(cause.getStackTrace()))
        .anyMatch(frame -> frame.getMethodName().equals(method));
  }

  /** The bad certificate may be the server's or the client's. A retry would fail the same way. */
  public static boolean includeABadCertificate(Throwable failure) {
    return include(failure, CertificateException.class)
        || include(failure, SSLPeerUnverifiedException.class)
        // An empty trust store.
        || include(failure, InvalidAlgorithmParameterException.class)
        // HttpsURLConnection throws a plain IOException when the application's verifier says no.
        || aroseIn(failure, "checkURLSpoofing")
        || of(failure).stream().anyMatch(Causes::namesACertificate);
  }

  /** A server's alert and the verifiers of Apache HttpClient 4 have no type of their own. */
  private static boolean namesACertificate(Throwable cause) {
    String message = cause instanceof SSLException ? String.valueOf(cause.getMessage()) : "";
    return message.contains("certificate")
        || message.contains("Certificate")
        || message.contains("unknown_ca");
  }
}
