package io.seawall.it.support.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The server's side of HTTP/1.1, and the two ways from it to HTTP/2. */
final class Http1 {
  private final Connection connection;
  private final DataInputStream in;

  Http1(Connection connection, DataInputStream in) {
    this.connection = connection;
    this.in = in;
  }

  void run() throws IOException, InterruptedException {
    while (true) {
      Map<String, String> head = readHead();
      if (head.get(":method").equals("PRI")) {
        in.skipNBytes("SM\r\n\r\n".length());
        new Http2(connection, in).run();
        return;
      }
      if (connection.server.wire().http2() && "h2c".equals(head.get("upgrade"))) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        readBody(head, body);
        send("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n");
        new Http2(connection, in).runUpgraded(head, body.toByteArray());
        return;
      }
      Exchange exchange = new Message(head);
      connection.arrived(exchange);
      connection.server.awaitUploadsRead();
      readBody(head, exchange.received);
      connection.answer(exchange);
    }
  }

  private Map<String, String> readHead() throws IOException {
    String[] start = readLine().split(" ", -1);
    if (start.length != 3) {
      throw new IOException("Not a request line");
    }
    Map<String, String> head = new HashMap<>(Map.of(":method", start[0], ":path", start[1]));
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      String[] header = line.split(": ?", 2);
      head.merge(header[0].toLowerCase(Locale.ROOT), header[1], (a, b) -> a + ", " + b);
    }
    return head;
  }

  private void readBody(Map<String, String> head, ByteArrayOutputStream body) throws IOException {
    if (!head.containsKey("transfer-encoding")) {
      copy(Integer.parseInt(head.getOrDefault("content-length", "0")), body);
      return;
    }
    int size;
    do {
      size = Integer.parseInt(readLine(), 16);
      copy(size, body);
      readLine();
    } while (size > 0);
  }

  private void copy(int size, ByteArrayOutputStream body) throws IOException {
    byte[] part = in.readNBytes(size);
    body.writeBytes(part);
    if (part.length < size) {
      throw new IOException("The body ended early");
    }
  }

  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.readUnsignedByte(); c != '\n'; c = in.readUnsignedByte()) {
      line.append((char) c);
    }
    return line.toString().stripTrailing();
  }

  private void send(String text) throws IOException {
    connection.send(text.getBytes(ISO_8859_1));
  }

  /** A body is chunked unless its headers give a length or say "Connection: close". */
  private final class Message extends Exchange {
    private boolean chunked;
    private boolean closes;

    Message(Map<String, String> head) {
      super(Http1.this.connection, head);
    }

    @Override
    public void respond(int status, String... headers) throws IOException {
      StringBuilder head = new StringBuilder("HTTP/1.1 " + status + " Scripted\r\n");
      chunked = status != 101 && status != 204 && !method().equals("HEAD");
      for (String header : headers) {
        closes |= header.equals("Connection: close");
        chunked &= !closes && !header.startsWith("Content-Length:");
        head.append(header).append("\r\n");
      }
      send(head + (chunked ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n"));
    }

    @Override
    public void dripHead(long pauseMillis) throws IOException, InterruptedException {
      send("HTTP/1.1 200 Scripted\r\n");
      while (true) {
        pause(pauseMillis);
        send("X-Drip: more\r\n");
      }
    }

    @Override
    public void write(byte[] part) throws IOException {
      if (part.length > 0 && !method().equals("HEAD")) {
        String text = new String(part, ISO_8859_1);
        send(chunked ? Integer.toHexString(part.length) + "\r\n" + text + "\r\n" : text);
      }
    }

    @Override
    void sendEnd() throws IOException {
      if (chunked) {
        send("0\r\n\r\n");
      } else if (closes) {
        connection().close();
      }
    }

    @Override
    void sendReset() throws IOException {
      connection().reset();
    }
  }
}
