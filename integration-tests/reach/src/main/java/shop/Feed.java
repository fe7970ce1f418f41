package shop;

import io.seawall.it.reach.app.tcp.Lines;
import java.io.IOException;

/** A caller that a report names, which it does for no class in Seawall's own packages. */
public final class Feed {
  private Feed() {}

  /** Gets one answer from {@code host:port}, and waits for another that never comes. */
  public static String poll(String[] words) throws IOException {
    Lines.openAndAsk(new String[] {"feed", "TLS", words[0], "echo first"});
    return Lines.ask(new String[] {"feed", "hang"});
  }

  public static String ask(String[] words) throws IOException {
    return Lines.ask(words);
  }

  public static String connectWithoutBlocking(String[] words) throws Exception {
    return Lines.connectWithoutBlocking(words);
  }
}
