package io.seawall.it.reach.app;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** Sockets for LDAP whose buffer fills up just as a request is abandoned, if nobody reads. */
public final class FullAtAbandon extends SocketFactory {
  private static final int OPERATION_OF_A_SHORT_MESSAGE = 5;
  private static final byte ABANDON = 0x50;

  public static SocketFactory getDefault() {
    return new FullAtAbandon();
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return new Socket(host, port) {
      @Override
      public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            if (bytes[offset + OPERATION_OF_A_SHORT_MESSAGE] == ABANDON) {
              out.write(new byte[8 << 20]);
            }
            out.write(bytes, offset, length);
          }
        };
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }
}
