package io.seawall.monitor.publish;

import java.net.InetAddress;
import java.util.Locale;
import java.util.regex.Pattern;

/** The head of a request to the metrics port. */
final class Request {
  /** No name that someone else's DNS could point here. The port may differ, as through a tunnel. */
  private static final Pattern LOCAL_HOST =
      Pattern.compile(
          "host:\\s*(localhost\\.?|127(\\.\\d+){3}|0\\.0\\.0\\.0|\\[::1?])(:\\d+)?\\s*");

  private static final Pattern FROM_A_PROXY =
      Pattern.compile("(forwarded|via|x-real-ip|(x-forwarded|x-envoy|l5d)-[^:]*)\\s*:");

  final String method;
  final String path;
  private final String head;
  private final InetAddress client;

  /** The head's lines end in a bare line feed. */
  Request(String head, InetAddress client) {
    String[] words = head.split("[ ?]", 3);
    method = words[0];
    path = words.length > 1 ? words[1] : "";
    this.head = head;
    this.client = client;
  }

  /**
   * Whether someone on this machine is asking. A sidecar connects over loopback for anyone, and so
   * does a browser for a site whose name has been pointed at 127.0.0.1.
   */
  boolean isLocal() {
    int hosts = 0;
    for (String line : head.toLowerCase(Locale.ROOT).split("\n", -1)) {
      boolean isHost = line.startsWith("host:");
      if (isHost ? !LOCAL_HOST.matcher(line).matches() : FROM_A_PROXY.matcher(line).lookingAt()) {
        return false;
      }
      hosts += isHost ? 1 : 0;
    }
    // Only 127.0.0.1 and ::1, since Istio passes on connections from 127.0.0.6.
    byte[] address = client.getAddress();
    return hosts == 1 && client.isLoopbackAddress() && address[address.length - 1] == 1;
  }
}
