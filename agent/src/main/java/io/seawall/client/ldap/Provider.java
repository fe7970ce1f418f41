package io.seawall.client.ldap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.seawall.jvm.JdkInternals;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import java.io.BufferedOutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.Socket;
import javax.naming.ldap.Control;
import org.jspecify.annotations.Nullable;

/** The members of the JDK's LDAP provider that the adapter needs. None is exported. */
final class Provider {
  /** Controls that keep a search open for changes: persistent search, sync, LCUP and AD's. */
  private static final String[] WATCHES = {
    encoded("2.16.840.1.113730.3.4.3"),
    encoded("1.3.6.1.4.1.4203.1.9.1.1"),
    encoded("1.3.6.1.1.7.1"),
    encoded("1.2.840.113556.1.4.528")
  };

  private static final byte SEARCH = 0x63;
  private static final byte ENTRY = 0x64;
  private static final byte REFERENCE = 0x73;
  private static final byte INTERMEDIATE = 0x79;

  private final Field host = field("Connection", "host");
  private final Field port = field("Connection", "port");
  private final Field socket = field("Connection", "sock");
  private final Field output = field("Connection", "outStream");
  private final Field connection = field("LdapClient", "conn");
  private final Field bytes = field("Ber", "buf");
  private final Field length = field("Ber", "offset");
  private final Field client = field("LdapCtx", "clnt");
  private final Field isBindDone = field("LdapCtx", "sharable");
  private final Method disconnect =
      JdkInternals.method(type("LdapCtx"), "closeConnection", boolean.class);
  private final Method cancel = JdkInternals.method(type("LdapRequest"), "cancel");
  private final Method abandon =
      JdkInternals.method(
          type("Connection"), "abandonRequest", type("LdapRequest"), Control[].class);

  Provider() throws ReflectiveOperationException {}

  Destination destinationOf(Object ofConnection) {
    String name = (String) requireNonNull(JdkInternals.get(host, ofConnection));
    return Destination.of(
        Protocol.TCP, name, (Integer) requireNonNull(JdkInternals.get(port, ofConnection)));
  }

  /** Null once the connection is closed. */
  @Nullable Socket socketOf(Object ofConnection) {
    return (Socket) JdkInternals.get(socket, ofConnection);
  }

  @Nullable Object connectionOf(Object client) {
    return JdkInternals.get(connection, client);
  }

  /** Whether the encoded request is a search whose replies come only when an entry changes. */
  boolean watchesForChanges(Object encoder) {
    byte[] message = (byte[]) requireNonNull(JdkInternals.get(bytes, encoder));
    int end = (Integer) requireNonNull(JdkInternals.get(length, encoder));
    if (operationOf(message) != SEARCH) {
      return false;
    }
    String text = new String(message, 0, end, ISO_8859_1);
    for (String control : WATCHES) {
      if (text.contains(control)) {
        return true;
      }
    }
    return false;
  }

  /** With the length before it, so that no longer id matches. */
  private static String encoded(String control) {
    return (char) control.length() + control;
  }

  /** Whether no further reply to its request follows this one. */
  boolean isLast(Object decoder) {
    byte operation = operationOf((byte[]) requireNonNull(JdkInternals.get(bytes, decoder)));
    return operation != ENTRY && operation != REFERENCE && operation != INTERMEDIATE;
  }

  /** It follows the tag and length of the message, and its id. */
  private static byte operationOf(byte[] message) {
    int id = 2 + (message[1] < 0 ? message[1] & 0x7f : 0);
    return message[id + 2 + message[id + 1]];
  }

  /** Null if the context has none at present. */
  @Nullable Object connectionOfContext(Object context) {
    Object ofContext = JdkInternals.get(client, context);
    return ofContext == null ? null : connectionOf(ofContext);
  }

  /** Makes the context open a new connection at its next operation. */
  void disconnect(Object context) {
    invoke(disconnect, context, true);
  }

  /** Makes the context bind at its next operation, as a change of its credentials does. */
  void askForBind(Object context) {
    JdkInternals.set(isBindDone, context, false);
  }

  /** StartTLS puts its own stream in the place of the provider's. Only later JDKs have a flag. */
  boolean hasStartedTls(Object ofConnection) {
    return !(JdkInternals.get(output, ofConnection) instanceof BufferedOutputStream);
  }

  /** Wakes the thread that waits for the request's reply. It does not block. */
  void cancel(Object request) {
    invoke(cancel, request);
  }

  /** Tells the server, as the provider does after its own timeout. */
  @Nullable Object abandon(Object ofConnection, Object request) {
    return invoke(abandon, ofConnection, request, null);
  }

  private static @Nullable Object invoke(
      Method method, Object receiver, @Nullable Object... arguments) {
    try {
      return method.invoke(receiver, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Field field(String owner, String name) throws ReflectiveOperationException {
    return JdkInternals.field(type(owner), name);
  }

  private static Class<?> type(String name) throws ReflectiveOperationException {
    return JdkInternals.bootClass("com.sun.jndi.ldap." + name);
  }
}
