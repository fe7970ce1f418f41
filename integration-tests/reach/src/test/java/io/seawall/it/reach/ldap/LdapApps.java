package io.seawall.it.reach.ldap;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.Directory;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.http.Tls;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import javax.naming.CommunicationException;

/** What the tests of LDAP share. */
final class LdapApps {
  static final int TIMEOUT = 1000;
  static final String TIMED = "timeout: " + TIMEOUT + "ms";
  static final String ALL = "(cn=*)";

  /** A dozen JVMs that start at once would starve those that are being timed. */
  private static final Semaphore STARTS = new Semaphore(2);

  private LdapApps() {}

  static Jvm jvm(int jdk) {
    return App.jvm(jdk).options(Tls.trustOptions());
  }

  /** An application that has logged in, with no agent if there are no keys. */
  static App opened(int jdk, LdapServer server, String keys) throws IOException {
    return opened(
        server, jvm(jdk), keys == null ? null : "policies: [" + server.policy(keys) + "]");
  }

  static App opened(LdapServer server, Jvm jvm, String policy) throws IOException {
    STARTS.acquireUninterruptibly();
    try {
      App app = new App(jvm, policy);
      open(app, server);
      warmUp(app, "search", server, ALL);
      return app;
    } finally {
      STARTS.release();
    }
  }

  static void open(App app, LdapServer server, String... environment) {
    warmUp(app, "open", server, environment);
  }

  /** A job's first run loads classes, which on a busy machine can outlast the timeout. */
  static void warmUp(App app, String job, LdapServer server, String... words) {
    Eventually.patiently(job, () -> run(app, job, server, words).succeeded());
  }

  static Answer run(App app, String job, LdapServer server, String... words) {
    return app.run(
        Directory.class, job, Stream.concat(Stream.of(server.url), Stream.of(words)).toArray());
  }

  static void assertTimedOut(Answer answer) {
    answer
        .failedWith(CommunicationException.class, "SocketTimeoutException: seawall: timeout")
        .assertDueAfter(TIMEOUT);
  }
}
