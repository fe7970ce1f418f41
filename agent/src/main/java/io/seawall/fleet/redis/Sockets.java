package io.seawall.fleet.redis;

import io.seawall.jvm.log.Text;
import io.seawall.policy.settings.RedisUrl;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Opens sockets that neither follow nor fix the application's choice of proxy and TLS context. */
final class Sockets {
  static final int TIMEOUT_MILLIS = 1000;

  private Sockets() {}

  /** Tries each address of the host in turn. */
  static Socket connect(RedisUrl server) throws IOException {
    String cause = "the host has no address";
    try {
      for (InetAddress address : InetAddress.getAllByName(server.host)) {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
          socket.setTcpNoDelay(true);
          socket.setSoTimeout(TIMEOUT_MILLIS);
          socket.connect(new InetSocketAddress(address, server.port), TIMEOUT_MILLIS);
          return socket;
        } catch (IOException failure) {
          socket.close();
          cause = "cannot connect: " + failure.getMessage();
        }
      }
    } catch (UnknownHostException unknown) {
      cause = "the host's name is unknown";
    }
    throw new IOException(Text.printable(cause));
  }

  /** Shakes hands, and checks that the certificate names the host. */
  static Socket secure(Socket carrier, RedisUrl server, @Nullable String caFile)
      throws IOException {
    SSLContext context = context(caFile);
    try {
      SSLSocket socket =
          (SSLSocket)
              context.getSocketFactory().createSocket(carrier, server.host, server.port, true);
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      socket.setSSLParameters(parameters);
      socket.startHandshake();
      return socket;
    } catch (IOException | RuntimeException failure) {
      throw new IOException(Causes.ofHandshake(failure, server));
    }
  }

  /** Never the default context, which is made once and from the properties of that moment. */
  private static SSLContext context(@Nullable String caFile) throws IOException {
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(caFile == null ? null : certificatesIn(caFile));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException failure) {
      throw new IOException(Text.printable("cannot set up TLS: " + failure.getMessage()));
    }
  }

  private static KeyStore certificatesIn(String file) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream in = new FileInputStream(file)) {
      for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("ca-" + store.size(), one);
      }
    } catch (IOException unreadable) {
      throw new IOException(Text.printable("cannot read the ca-file " + unreadable.getMessage()));
    } catch (CertificateException malformed) {
      // The store stays empty.
    }
    if (store.size() == 0) {
      throw new IOException("the ca-file " + file + " is not a PEM file of certificates alone");
    }
    return store;
  }
}
