package io.seawall.it.reach.tcp;

import static io.seawall.it.reach.tcp.Tcp.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.tcp.Mail;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.http.Tls;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** JavaMail against a real server. */
@Contract
class MailIT {
  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aBlackHoleFreesAMailSenderAndImapIdleOutlivesTenTimeouts(int jdk) throws Exception {
    GreenMail server = new GreenMail(new ServerSetup[] {setup("smtp"), setup("imap")});
    server.start();
    server.setUser(Mail.USER, Mail.USER);
    try (FaultProxy smtp = new FaultProxy(server.getSmtp().getPort());
        FaultProxy imap = new FaultProxy(server.getImap().getPort());
        App app = Tcp.timing(mailJvm(jdk), smtp.port(), imap.port())) {
      Eventually.patiently(
          "a greeting", () -> app.run(Mail.class, "keep", smtp.port()).succeeded());
      CompletableFuture<Answer> idle = app.start(Mail.class, "idle", imap.port());
      long quietUntil = System.nanoTime() + 11 * TIMEOUT * 1_000_000L;
      smtp.blackHole();
      // The first message loads classes.
      app.run(Mail.class, "sendOnKept", smtp.port(), "lost")
          .failedWith(MessagingException.class, Tcp.AS_A_CAUSE)
          .assertEndedBetween(TIMEOUT, 3 * TIMEOUT);
      app.run(Mail.class, "send", smtp.port(), "lost")
          .failedWith(MessagingException.class, Tcp.AS_A_CAUSE)
          .assertDueAfter(TIMEOUT);
      smtp.heal();
      Thread.sleep(Math.max(0, quietUntil - System.nanoTime()) / 1_000_000);
      assertThat(idle).isNotDone();
      app.run(Mail.class, "send", smtp.port(), "healed").value();
      assertThat(idle.join().value()).isEqualTo("healed");
      assertThat(server.getReceivedMessages())
          .extracting(MimeMessage::getSubject)
          .containsExactly("healed");
      app.assertHealthy();
    } finally {
      server.stop();
    }
  }

  @ParameterizedTest
  @MethodSource(App.JDKS)
  void aSessionTicketIsNoGreetingUnderAWriteTimeout(int jdk) throws Exception {
    try (LineServer mute = new LineServer(true);
        App app = Tcp.timing(mailJvm(jdk).options(Tls.trustOptions()), mute.proxy.port())) {
      // The first handshake loads classes, and so may time out itself.
      for (int i = 0; i < 2; i++) {
        app.run(Mail.class, "connectSecurely", mute.proxy.port())
            .failedWith(MessagingException.class, Tcp.AS_A_CAUSE);
      }
      app.assertHealthy();
    }
  }

  private static ServerSetup setup(String protocol) {
    ServerSetup setup = new ServerSetup(0, "127.0.0.1", protocol);
    setup.setServerStartupTimeout(30_000);
    return setup;
  }

  private static Jvm mailJvm(int jdk) throws ClassNotFoundException {
    return Tcp.jvmWith(
        jdk,
        "org.eclipse.angus.mail.imap.IMAPFolder",
        "jakarta.mail.Session",
        "jakarta.activation.DataHandler",
        "org.eclipse.angus.activation.MailcapFile");
  }
}
