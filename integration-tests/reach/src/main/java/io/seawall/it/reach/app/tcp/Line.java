package io.seawall.it.reach.app.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** A connection that carries lines of text, through one of the JDK's blocking APIs. */
public final class Line {
  public enum Kind {
    PLAIN,
    SUBCLASS,
    CHANNEL,
    GATHERING,
    /** The socket of a channel, with timeouts of its own. */
    ADAPTOR,
    TLS,
    /** Over another socket, and with the handshake left to the first read or write. */
    LAYERED;

    public boolean isTls() {
      return this == TLS || this == LAYERED;
    }
  }

  private static final int OWN_TIMEOUT = 50_000;

  final Socket socket;
  private final Kind kind;

  Line(Kind kind, String host, int port) throws IOException {
    this.kind = kind;
    socket = connect(kind, host, port);
  }

  private static Socket connect(Kind kind, String host, int port) throws IOException {
    SocketAddress address = new InetSocketAddress(host, port);
    switch (kind) {
      case PLAIN:
        return new Socket(host, port);
      case SUBCLASS:
        Socket own =
            new Socket() {
              @Override
              public void connect(SocketAddress to, int timeout) throws IOException {
                super.connect(to, OWN_TIMEOUT);
              }
            };
        own.connect(address);
        return own;
      case ADAPTOR:
        Socket adaptor = SocketChannel.open().socket();
        adaptor.connect(address, OWN_TIMEOUT);
        adaptor.setSoTimeout(OWN_TIMEOUT);
        return adaptor;
      case TLS:
        SSLSocket secure = (SSLSocket) tls().createSocket(host, port);
        secure.startHandshake();
        return secure;
      case LAYERED:
        return tls().createSocket(new Socket(host, port), host, port, true);
      default:
        return SocketChannel.open(address).socket();
    }
  }

  private static SSLSocketFactory tls() {
    return (SSLSocketFactory) SSLSocketFactory.getDefault();
  }

  void write(String line) throws IOException {
    write((line + "\n").getBytes(UTF_8));
  }

  /** In one call, which a blocking socket must finish. */
  void write(byte[] bytes) throws IOException {
    int half = bytes.length / 2;
    long written = bytes.length;
    if (kind == Kind.CHANNEL) {
      written = socket.getChannel().write(ByteBuffer.wrap(bytes));
    } else if (kind == Kind.GATHERING) {
      ByteBuffer[] halves = {
        ByteBuffer.wrap(bytes, 0, half), ByteBuffer.wrap(bytes, half, bytes.length - half)
      };
      written = socket.getChannel().write(halves);
    } else if (kind == Kind.SUBCLASS) {
      byte[] padded = new byte[bytes.length + 2];
      System.arraycopy(bytes, 0, padded, 1, bytes.length);
      socket.getOutputStream().write(padded, 1, bytes.length);
    } else {
      socket.getOutputStream().write(bytes);
    }
    if (written != bytes.length) {
      throw new IllegalStateException("wrote " + written + " of " + bytes.length);
    }
  }

  String read() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = readByte(); next != '\n'; next = readByte()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString();
  }

  private int readByte() throws IOException {
    if (kind != Kind.CHANNEL && kind != Kind.GATHERING) {
      return socket.getInputStream().read();
    }
    ByteBuffer one = ByteBuffer.allocate(1);
    SocketChannel channel = socket.getChannel();
    long count = kind == Kind.CHANNEL ? channel.read(one) : channel.read(new ByteBuffer[] {one});
    return count < 0 ? -1 : one.get(0);
  }
}
