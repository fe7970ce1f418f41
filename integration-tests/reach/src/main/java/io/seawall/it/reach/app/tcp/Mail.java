package io.seawall.it.reach.app.tcp;

import jakarta.mail.Folder;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Store;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.util.Properties;
import org.eclipse.angus.mail.imap.IMAPFolder;

/** JavaMail with its defaults, which have no timeout. The first word is the server's port. */
public final class Mail {
  public static final String USER = "user@mail.test";

  private static volatile Transport kept;

  private Mail() {}

  /** Takes a subject. */
  public static String send(String[] words) throws MessagingException {
    Transport.send(message(words));
    return "sent";
  }

  public static String keep(String[] words) throws MessagingException {
    kept = session(words).getTransport("smtp");
    kept.connect();
    return "kept";
  }

  public static String sendOnKept(String[] words) throws MessagingException {
    Message message = message(words);
    kept.sendMessage(message, message.getAllRecipients());
    return "sent";
  }

  /** With a write timeout, JavaMail layers TLS over a wrapper of the socket. */
  public static String connectSecurely(String[] words) throws MessagingException {
    Session session = session(words);
    session.getProperties().setProperty("mail.smtp.ssl.enable", "true");
    session.getProperties().setProperty("mail.smtp.writetimeout", "60000");
    session.getTransport("smtp").connect();
    return "connected";
  }

  /** Waits in IMAP IDLE for a message, and gives its subject. */
  public static String idle(String[] words) throws MessagingException {
    try (Store store = session(words).getStore("imap")) {
      store.connect("127.0.0.1", Integer.parseInt(words[0]), USER, USER);
      IMAPFolder inbox = (IMAPFolder) store.getFolder("INBOX");
      inbox.open(Folder.READ_ONLY);
      inbox.idle(true);
      return inbox.getMessage(1).getSubject();
    }
  }

  private static Message message(String[] words) throws MessagingException {
    MimeMessage message = new MimeMessage(session(words));
    message.setFrom(USER);
    message.setRecipients(Message.RecipientType.TO, USER);
    message.setSubject(words[1]);
    message.setText("text");
    return message;
  }

  private static Session session(String[] words) {
    Properties settings = new Properties();
    settings.setProperty("mail.smtp.host", "127.0.0.1");
    settings.setProperty("mail.smtp.port", words[0]);
    // Or it looks up this machine's name.
    settings.setProperty("mail.smtp.localhost", "localhost");
    settings.setProperty("mail.from", USER);
    return Session.getInstance(settings);
  }
}
