package io.seawall.client;

import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.List;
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

  /** No further try would mend such a failure. */
  public static boolean includeABadCertificate(Throwable failure) {
    return include(failure, CertificateException.class)
        || include(failure, SSLPeerUnverifiedException.class);
  }
}
