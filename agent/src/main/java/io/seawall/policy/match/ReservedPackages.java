package io.seawall.policy.match;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The packages of the JDK and of the agent. Libraries such as JavaMail share {@code javax} and
 * {@code com.sun} with the JDK, so those are listed part by part.
 */
final class ReservedPackages {
  /** Each ends with a dot. */
  static final List<String> ALL = new ArrayList<>();

  /** Only their own classes are the JDK's, since libraries have packages below them. */
  static final List<String> ALONE = Arrays.asList("javax.xml.", "javax.security.auth.");

  static {
    add("", "java jdk sun netscape.javascript");
    add("org.", "ietf.jgss jcp.xml omg w3c.dom xml.sax");
    add(
        "javax.",
        "accessibility annotation.processing crypto imageio lang.model management naming net print"
            + " rmi script security.auth.callback security.auth.kerberos security.auth.login"
            + " security.auth.spi security.auth.x500 security.cert security.sasl smartcardio sound"
            + " sql swing tools transaction.xa xml.catalog xml.crypto xml.datatype xml.namespace"
            + " xml.parsers xml.stream xml.transform xml.validation xml.xpath");
    add(
        "com.sun.",
        "accessibility beans corba.se crypto imageio jarsigner java jdi jmx jndi management media"
            + " naming net nio org rmi rowset security source tools xml.internal");
    add(
        "io.seawall.",
        "call client command fleet guard inbound instrument jvm launch lifecycle monitor policy");
  }

  private ReservedPackages() {}

  private static void add(String parent, String children) {
    for (String child : children.split(" ", -1)) {
      ALL.add(parent + child + ".");
    }
  }
}
