package io.seawall.it.http.app;

import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/** The default TLS, but a connection's engine is made only once a gate is open. */
final class GatedTls extends SSLContextSpi {
  private final SSLContext real;
  private final String gate;

  private GatedTls(SSLContext real, String gate) {
    this.real = real;
    this.gate = gate;
  }

  static SSLContext at(String gate) {
    try {
      SSLContext real = SSLContext.getDefault();
      return new SSLContext(new GatedTls(real, gate), real.getProvider(), real.getProtocol()) {};
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected SSLEngine engineCreateSSLEngine(String host, int port) {
    Gates.await(gate);
    return real.createSSLEngine(host, port);
  }

  @Override
  protected SSLEngine engineCreateSSLEngine() {
    return real.createSSLEngine();
  }

  @Override
  protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {}

  @Override
  protected SSLSocketFactory engineGetSocketFactory() {
    return real.getSocketFactory();
  }

  @Override
  protected SSLServerSocketFactory engineGetServerSocketFactory() {
    return real.getServerSocketFactory();
  }

  @Override
  protected SSLSessionContext engineGetServerSessionContext() {
    return real.getServerSessionContext();
  }

  @Override
  protected SSLSessionContext engineGetClientSessionContext() {
    return real.getClientSessionContext();
  }
}
