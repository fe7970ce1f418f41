package io.seawall.it.jdbc;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Just enough of SQL Server's protocol for its driver to log in, send statements and cancel. */
final class TdsServer implements AutoCloseable {
  /** A statement that holds this word runs until it is cancelled. */
  static final String NEVER_ANSWERED = "forever";

  /** One that holds this word succeeds just as its cancel arrives. */
  static final String DONE_AT_THE_CANCEL = "crossing";

  private static final int HEADER_BYTES = 8;
  private static final int REPLY = 0x04;
  private static final int ATTENTION = 0x06;
  private static final int LOGIN = 0x10;
  private static final int PRELOGIN = 0x12;

  private static final String VERSION = "0f0007d0";
  private static final String NO_ENCRYPTION = "00000b0006 0100110001 ff " + VERSION + "0000 02";
  private static final String COLLATION = "e3 0800 07 05 0904d00034 00";
  private static final String LOGGED_IN = "ad 0a00 01 74000004 00 " + VERSION;

  private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();

  TdsServer() throws IOException {
    threads.execute(this::acceptOne);
  }

  int port() {
    return listener.getLocalPort();
  }

  private void acceptOne() {
    try (Socket client = listener.accept()) {
      threads.execute(this::acceptOne);
      DataInputStream in = new DataInputStream(client.getInputStream());
      for (String text = ""; ; ) {
        text = answer(in, client, text);
      }
    } catch (IOException gone) {
      // The client has left, or the test is over.
    }
  }

  /** Returns the request's text. */
  private static String answer(DataInputStream in, Socket client, String before)
      throws IOException {
    int type = in.readUnsignedShort() >> 8;
    int length = in.readUnsignedShort();
    in.readInt();
    String text = new String(in.readNBytes(length - HEADER_BYTES), UTF_16LE);
    if (type == PRELOGIN) {
      reply(client, NO_ENCRYPTION);
    } else if (type == LOGIN) {
      reply(client, COLLATION + LOGGED_IN + done("00"));
    } else if (type == ATTENTION) {
      // The statement ends, and then the cancel is acknowledged.
      reply(client, done(before.contains(DONE_AT_THE_CANCEL) ? "00" : "02"));
      reply(client, done("20"));
    } else if (!text.contains(NEVER_ANSWERED) && !text.contains(DONE_AT_THE_CANCEL)) {
      reply(client, done("00"));
    }
    return text;
  }

  private static String done(String status) {
    return "fd" + status + "00".repeat(11);
  }

  private static void reply(Socket client, String tokens) throws IOException {
    byte[] body = HexFormat.of().parseHex(tokens.replace(" ", ""));
    ByteBuffer packet = ByteBuffer.allocate(HEADER_BYTES + body.length);
    packet.put((byte) REPLY).put((byte) 1).putShort((short) packet.capacity()).putInt(0).put(body);
    client.getOutputStream().write(packet.array());
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdown();
  }
}
