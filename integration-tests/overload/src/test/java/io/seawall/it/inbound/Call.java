package io.seawall.it.inbound;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.support.Eventually;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One request on a socket of its own, so that nothing tidies its path or sends it again. */
final class Call {
  static final int NO_ANSWER = 0;

  record Answer(int status, String head, String body) {
    String header(String name) {
      Matcher line = Pattern.compile("(?im)^" + name + ": (.*)$").matcher(head);
      return line.find() ? line.group(1) : null;
    }
  }

  private final String id = UUID.randomUUID().toString();
  private final RunningSite site;
  private final String path;
  private final StringBuilder headers = new StringBuilder();
  private String method = "GET";
  private int port;
  private Socket socket;

  Call(RunningSite site, String path, String action) {
    this.site = site;
    this.path = path;
    port = site.port;
    header("Host", "localhost").header("Id", id).header("Action", action);
  }

  Call header(String name, String value) {
    headers.append(name).append(": ").append(value).append("\r\n");
    return this;
  }

  Call argument(String value) {
    return header("Argument", value);
  }

  Call method(String name) {
    method = name;
    return this;
  }

  Call onSecondPort() {
    port = site.secondPort;
    return this;
  }

  /** Sends it, and waits until the application holds it. */
  Call held() throws IOException {
    assertThat(tryToHold()).as("the request was admitted").isNotNull();
    return this;
  }

  /** Like {@link #held}, but returns null if it is refused. */
  Call tryToHold() throws IOException {
    InputStream response = send().getInputStream();
    Eventually.holds(
        "it is answered or held", () -> response.available() > 0 || trace().contains("held"));
    if (trace().isEmpty()) {
      socket.close();
      return null;
    }
    return this;
  }

  void letGo() throws IOException {
    site.call("/bare/control", "release").argument(id).answer();
  }

  Answer release() throws IOException {
    letGo();
    return answer();
  }

  /** The application's code that ran for it. */
  String trace() throws IOException {
    return site.call("/bare/control", "trace").argument(id).answer().body();
  }

  void abort() throws IOException {
    socket.setSoLinger(true, 0);
    socket.close();
  }

  int status() throws IOException {
    return answer().status();
  }

  Answer answer() throws IOException {
    try (Socket open = socket == null ? send() : socket) {
      String text = new String(open.getInputStream().readAllBytes(), ISO_8859_1);
      if (text.isEmpty()) {
        return new Answer(NO_ANSWER, "", "");
      }
      String[] parts = text.split("\r\n\r\n", 2);
      return new Answer(Integer.parseInt(text.substring(9, 12)), parts[0], parts[1]);
    }
  }

  /** Sends an HTTP/1.1 request with so much of its body, and leaves the connection open. */
  Call upload(String framing, String body) throws IOException {
    socket = socket != null ? socket : connect();
    return more(method + " " + path + " HTTP/1.1\r\n" + headers + framing + "\r\n\r\n" + body);
  }

  Call more(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    return this;
  }

  /** The head of a request that would leave the same trace as this one. */
  String twinFor(String otherPath) {
    return "GET " + otherPath + " HTTP/1.1\r\n" + headers + "\r\n";
  }

  /** Sends no more, and waits until the server is done with the connection. */
  void finish() throws IOException {
    try (Socket open = socket) {
      open.shutdownOutput();
      open.getInputStream().readAllBytes();
    } catch (SocketException reset) {
      // A server may close with bytes unread.
    }
  }

  /** The next answer on a connection that stays open. It must have no body. */
  Answer nextHead() throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = socket.getInputStream().read();
      assertThat(next).as("the answer after '%s'", head).isNotNegative();
      head.append((char) next);
    }
    return new Answer(Integer.parseInt(head.substring(9, 12)), head.toString(), "");
  }

  private Socket connect() throws IOException {
    Socket opened = new Socket(InetAddress.getLoopbackAddress(), port);
    // Less than the 60 s after which Tomcat gives up on a read.
    opened.setSoTimeout(50_000);
    return opened;
  }

  /** With HTTP/1.0 the answer is not chunked, and ends with its connection. */
  private Socket send() throws IOException {
    socket = connect();
    String request = method + " " + path + " HTTP/1.0\r\n" + headers + "\r\n";
    socket.getOutputStream().write(request.getBytes(ISO_8859_1));
    return socket;
  }
}
