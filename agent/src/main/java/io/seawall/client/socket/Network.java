package io.seawall.client.socket;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/** The kinds of address that a check against forged requests (SSRF) tells apart. */
enum Network {
  THIS_MACHINE,
  LINK,
  PRIVATE,
  PUBLIC;

  /** Those that are of the first one's kind, in their order. */
  static InetAddress[] likeTheFirst(InetAddress[] addresses) {
    List<InetAddress> alike = new ArrayList<>();
    for (InetAddress address : addresses) {
      if (of(address) == of(addresses[0])) {
        alike.add(address);
      }
    }
    return alike.toArray(new InetAddress[0]);
  }

  private static Network of(InetAddress address) {
    if (address.isLoopbackAddress() || address.isAnyLocalAddress()) {
      return THIS_MACHINE;
    }
    if (address.isLinkLocalAddress()) {
      return LINK;
    }
    byte[] bytes = address.getAddress();
    // The JDK knows neither 100.64.0.0/10 nor fc00::/7.
    boolean isAlsoPrivate =
        address instanceof Inet4Address
            ? bytes[0] == 100 && (bytes[1] & 0xC0) == 64
            : (bytes[0] & 0xFE) == 0xFC;
    return address.isSiteLocalAddress() || isAlsoPrivate ? PRIVATE : PUBLIC;
  }
}
