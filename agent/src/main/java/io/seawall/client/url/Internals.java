package io.seawall.client.url;

import static io.seawall.jvm.JdkInternals.get;
import static io.seawall.jvm.JdkInternals.set;
import static java.util.Objects.requireNonNull;

import io.seawall.client.http.Canned;
import io.seawall.client.socket.Transports;
import io.seawall.jvm.JdkInternals;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The private state of the JDK's connection, which is the same from Java 8 to 25. The object that
 * the application holds can be used only once, so a retry has to wind it back.
 */
final class Internals {
  private final Class<?> type = jdkClass(UrlHooks.HTTP);
  private final Class<?> headerType = jdkClass("sun/net/www/MessageHeader");
  private final Class<?> wireType = jdkClass("sun/net/NetworkClient");

  private final Field connected = JdkInternals.field(URLConnection.class, "connected");
  private final Field status = JdkInternals.field(HttpURLConnection.class, "responseCode");
  private final Field reason = JdkInternals.field(HttpURLConnection.class, "responseMessage");
  private final Field connecting = JdkInternals.field(type, "connecting");
  private final Field cache = JdkInternals.field(type, "cacheHandler");
  private final Field cachedResponse = JdkInternals.field(type, "cachedResponse");
  private final Field headersComplete = JdkInternals.field(type, "setRequests");
  private final Field failedOnce = JdkInternals.field(type, "failedOnce");
  private final Field length = JdkInternals.field(HttpURLConnection.class, "fixedContentLength");
  private final Field longLength =
      JdkInternals.field(HttpURLConnection.class, "fixedContentLengthLong");
  private final Field wire = JdkInternals.field(type, "http");
  private final Field reusedWire = JdkInternals.field(type, "reuseClient");
  private final Field requests = JdkInternals.field(type, "requests");
  private final Field responses = JdkInternals.field(type, "responses");
  private final Field filteredHeaders = JdkInternals.field(type, "filteredHeaders");
  private final Field bufferedBody = JdkInternals.field(type, "poster");
  private final Field streamedBody = JdkInternals.field(type, "strOutputStream");
  private final Field input = JdkInternals.field(type, "inputStream");
  private final Field errorInput = JdkInternals.field(type, "errorStream");
  private final Field tunnel = JdkInternals.field(type, "tunnelState");
  private final Field failure = JdkInternals.field(type, "rememberedException");
  private final List<Field> failures = new ArrayList<>();
  private final Field socket = JdkInternals.field(wireType, "serverSocket");
  private final Field output = JdkInternals.field(wireType, "serverOutput");
  private final Method clearHeaders = JdkInternals.method(headerType, "reset");
  private final Method allHeaders = JdkInternals.method(headerType, "getHeaders");
  private final Method findHeader = JdkInternals.method(headerType, "findValue", String.class);
  private final Method addHeader =
      JdkInternals.method(headerType, "add", String.class, String.class);
  private final Method nameAt = JdkInternals.method(headerType, "getKey", int.class);
  private final Method valueAt = JdkInternals.method(headerType, "getValue", int.class);
  private final Method removeHeader = JdkInternals.method(headerType, "remove", String.class);

  Internals() throws ReflectiveOperationException {
    // Later updates of each version remember a failure of getOutputStream apart.
    for (Field field : JdkInternals.fieldsOf(type)) {
      if (field.getName().startsWith(failure.getName())) {
        failures.add(JdkInternals.field(type, field.getName()));
      }
    }
  }

  /** What an attempt may replace or drop, as it was when the attempt began. */
  final class Request {
    private final @Nullable Object headers;
    private final @Nullable Object body;

    Request(HttpURLConnection connection) {
      headers = get(requests, connection);
      body = get(bufferedBody, connection);
    }

    void restoreIn(HttpURLConnection connection) {
      set(requests, connection, headers);
      set(bufferedBody, connection, body);
    }
  }

  /** The request's headers before the JDK has added its own, and with them a login's. */
  final class Headers {
    private final List<@Nullable Object> namesAndValues = new ArrayList<>();

    Headers(HttpURLConnection connection) {
      Object head = get(requests, connection);
      for (int i = 0; call(nameAt, head, i) != null; i++) {
        namesAndValues.add(call(nameAt, head, i));
        namesAndValues.add(call(valueAt, head, i));
      }
    }

    void restoreIn(HttpURLConnection connection) {
      Object head = get(requests, connection);
      call(clearHeaders, head);
      for (int i = 0; i < namesAndValues.size(); i += 2) {
        call(addHeader, head, namesAndValues.get(i), namesAndValues.get(i + 1));
      }
      set(headersComplete, connection, false);
      set(failedOnce, connection, false);
    }
  }

  boolean mayUseCache(HttpURLConnection connection) {
    return get(cache, connection) != null && connection.getUseCaches();
  }

  boolean isFromCache(HttpURLConnection connection) {
    return get(cachedResponse, connection) != null;
  }

  boolean isHeadOf(HttpURLConnection connection, Object head) {
    return get(requests, connection) == head;
  }

  boolean isOpeningTunnel(HttpURLConnection connection) {
    return String.valueOf(get(tunnel, connection)).equals("SETUP");
  }

  /** The declared length of a streamed body, or -1. */
  long fixedLength(HttpURLConnection connection) {
    return Math.max(
        (Integer) requireNonNull(get(length, connection)),
        (Long) requireNonNull(get(longLength, connection)));
  }

  /**
   * Our call is kept in the connection's error stream, where the JDK looks only after an error
   * status. So it lives just as long as the connection, and no table of ours holds either.
   */
  @Nullable UrlCall callOf(HttpURLConnection connection) {
    Object stream = get(errorInput, connection);
    return stream instanceof ResponseBody ? ((ResponseBody) stream).call : null;
  }

  void attach(HttpURLConnection connection, @Nullable ResponseBody body) {
    set(errorInput, connection, body);
  }

  boolean hasBegun(HttpURLConnection connection) {
    return Boolean.TRUE.equals(get(connecting, connection))
        || Boolean.TRUE.equals(get(connected, connection));
  }

  /** -1 until a response has been read. */
  int status(HttpURLConnection connection) {
    return (Integer) requireNonNull(get(status, connection));
  }

  /** Null if the response comes from a {@code ResponseCache}, or its body was dropped. */
  @Nullable InputStream body(HttpURLConnection connection) {
    // sun.net.http.errorstream.enableBuffering makes the JDK set an error stream of its own.
    Object buffered = get(errorInput, connection);
    return (InputStream)
        (buffered == null || buffered instanceof ResponseBody ? get(input, connection) : buffered);
  }

  void replaceBody(HttpURLConnection connection, InputStream body) {
    set(input, connection, body);
  }

  /** Unlike the public method, it hides no header. */
  @Nullable String requestHeader(HttpURLConnection connection, String name) {
    return (String) call(findHeader, get(requests, connection), name);
  }

  @Nullable String responseHeader(HttpURLConnection connection, String name) {
    return (String) call(findHeader, get(responses, connection), name);
  }

  List<String> responseHeaders(HttpURLConnection connection, String name) {
    return values(get(responses, connection), name);
  }

  List<String> requestHeaders(HttpURLConnection connection, String name) {
    return values(get(requests, connection), name);
  }

  /** Unlike the public method, it also works after the connect. */
  void setRequestHeader(HttpURLConnection connection, String name, List<String> values) {
    call(removeHeader, get(requests, connection), name);
    values.forEach(value -> call(addHeader, get(requests, connection), name, value));
  }

  /** Makes a rewound connection one that has received this response, and no longer ours. */
  InputStream answerWith(HttpURLConnection connection, Canned response) {
    Object headers = get(responses, connection);
    call(addHeader, headers, null, "HTTP/1.1 " + response.status + " " + Canned.REASON_PHRASE);
    response.headers.forEach((name, value) -> call(addHeader, headers, name, value));
    set(status, connection, response.status);
    set(reason, connection, Canned.REASON_PHRASE);
    set(connecting, connection, true);
    set(connected, connection, true);
    InputStream body = new ByteArrayInputStream(response.body);
    replaceBody(connection, body);
    attach(connection, null);
    return body;
  }

  private List<String> values(@Nullable Object message, String name) {
    List<String> values = new ArrayList<>(0);
    if (call(findHeader, message, name) != null) {
      Map<?, ?> headers = (Map<?, ?>) requireNonNull(call(allHeaders, message));
      for (Map.Entry<?, ?> header : headers.entrySet()) {
        if (name.equalsIgnoreCase((String) header.getKey())) {
          ((List<?>) header.getValue()).forEach(value -> values.add(String.valueOf(value)));
        }
      }
    }
    return values;
  }

  /** The JDK's object for the socket in use, or null once that is closed or back in the cache. */
  @Nullable Object wire(HttpURLConnection connection) {
    return get(wire, connection);
  }

  /** The socket under any TLS that the JDK has layered over it, as it does through a proxy. */
  Socket transport(Object wire) {
    return Transports.under((Socket) requireNonNull(get(socket, wire)));
  }

  PrintStream output(Object wire) {
    return (PrintStream) requireNonNull(get(output, wire));
  }

  void replaceOutput(Object wire, PrintStream stream) {
    set(output, wire, stream);
  }

  /** Leaves the request as it is, and forgets the socket, the response and any failure. */
  void forgetOutcome(HttpURLConnection connection) {
    for (Field field :
        Arrays.asList(wire, reusedWire, filteredHeaders, streamedBody, input, reason)) {
      set(field, connection, null);
    }
    failures.forEach(field -> set(field, connection, null));
    set(connected, connection, false);
    set(status, connection, -1);
    set(tunnel, connection, tunnel.getType().getEnumConstants()[0]);
    call(clearHeaders, get(responses, connection));
  }

  /** From now on the connection answers every question about the response with this. */
  void remember(HttpURLConnection connection, IOException outcome) {
    set(failure, connection, outcome);
  }

  private static Class<?> jdkClass(String name) throws ReflectiveOperationException {
    return JdkInternals.bootClass(name.replace('/', '.'));
  }

  private static @Nullable Object call(
      Method method, @Nullable Object owner, @Nullable Object... arguments) {
    try {
      return method.invoke(owner, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
