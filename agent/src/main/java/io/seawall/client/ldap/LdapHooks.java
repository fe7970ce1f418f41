package io.seawall.client.ldap;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/**
 * JNDI's LDAP provider. Its callers wait on a queue while a thread of its own reads the socket, so
 * the rules for sockets would miss every hang.
 */
public final class LdapHooks {
  private static final String PACKAGE = "com/sun/jndi/ldap/";
  private static final String REQUEST = "L" + PACKAGE + "LdapRequest;";
  private static final String RESULTS = "AbstractLdapNamingEnumeration";
  private static final String RESULT = "Ljavax/naming/NameClassPair;";

  enum Operation {
    WRITE,
    AWAIT_REPLY,
    RELEASE,
    BIND_IF_DUE,
    STEP,
    HAS_MORE_ELEMENTS,
    NEXT_ELEMENT
  }

  private LdapHooks() {}

  public static Client client() {
    return new Client(
        "io.seawall.client.ldap.LdapAdapter",
        "com.sun.jndi.ldap.Connection",
        Arrays.asList(
            hook(
                "Connection",
                "writeRequest",
                "(L" + PACKAGE + "BerEncoder;IZI)" + REQUEST,
                Operation.WRITE),
            hook(
                "Connection",
                "readReply",
                "(" + REQUEST + ")L" + PACKAGE + "BerDecoder;",
                Operation.AWAIT_REPLY),
            hook("LdapClient", "close", "([Ljavax/naming/ldap/Control;Z)V", Operation.RELEASE),
            hook("LdapCtx", "ensureOpen", "(Z)V", Operation.BIND_IF_DUE),
            hook(RESULTS, "hasMore", "()Z", Operation.STEP),
            hook(RESULTS, "next", "()" + RESULT, Operation.STEP),
            hook(RESULTS, "hasMoreElements", "()Z", Operation.HAS_MORE_ELEMENTS),
            hook(RESULTS, "nextElement", "()" + RESULT, Operation.NEXT_ELEMENT)));
  }

  private static Hook hook(String type, String name, String descriptor, Operation operation) {
    return Hook.around(PACKAGE + type, name, descriptor, operation)
        .asProtected()
        .withPrologueIn(PACKAGE + type)
        .onlyWhileWatchingSockets();
  }
}
