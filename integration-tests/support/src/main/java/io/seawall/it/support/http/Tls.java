package io.seawall.it.support.http;

import io.seawall.it.support.Jdk;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** A throwaway certificate for 127.0.0.1 and *.seawall.test, made once for each test run. */
public final class Tls {
  private static final String PASSWORD = "throwaway";

  /** Two JVMs may run a module's tests at once. */
  private static final Path KEY_STORE =
      Path.of("target", "loopback-" + ProcessHandle.current().pid() + ".p12").toAbsolutePath();

  private static final SSLContext CONTEXT = newContext();

  private Tls() {}

  /** The options that make a forked JVM trust the servers. */
  public static String[] trustOptions() {
    return new String[] {
      "-Djavax.net.ssl.trustStore=" + KEY_STORE, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD
    };
  }

  /** For a server that is not one of the project's own. */
  public static SSLContext context() {
    return CONTEXT;
  }

  /** The certificate as PEM, for a server or a client that reads no key store. */
  public static Path certificateFile() throws IOException {
    try {
      return writePem("CERTIFICATE", entry().getCertificate().getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  public static Path keyFile() throws IOException {
    return writePem("PRIVATE KEY", entry().getPrivateKey().getEncoded());
  }

  private static KeyStore.PrivateKeyEntry entry() throws IOException {
    char[] password = PASSWORD.toCharArray();
    try {
      return (KeyStore.PrivateKeyEntry)
          KeyStore.getInstance(KEY_STORE.toFile(), password)
              .getEntry("mykey", new KeyStore.PasswordProtection(password));
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  private static Path writePem(String label, byte[] content) throws IOException {
    String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return Files.writeString(
        Files.createTempFile(KEY_STORE.getParent(), "loopback", ".pem"),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(label, lines));
  }

  static Socket serverSide(Socket raw, Wire wire) throws IOException {
    SSLSocket socket = (SSLSocket) CONTEXT.getSocketFactory().createSocket(raw, null, true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setApplicationProtocols(new String[] {wire.http2() ? "h2" : "http/1.1"});
    socket.setSSLParameters(parameters);
    return socket;
  }

  private static SSLContext newContext() {
    try {
      generateKey();
      char[] password = PASSWORD.toCharArray();
      KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
      keys.init(KeyStore.getInstance(KEY_STORE.toFile(), password), password);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (IOException | GeneralSecurityException | InterruptedException e) {
      throw new IllegalStateException("Cannot make " + KEY_STORE, e);
    }
  }

  private static void generateKey() throws IOException, InterruptedException {
    Files.deleteIfExists(KEY_STORE);
    List<String> command = new ArrayList<>(List.of(Jdk.current().tool("keytool").toString()));
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=loopback"));
    command.addAll(List.of("-ext", "san=ip:127.0.0.1,dns:seawall.test,dns:*.seawall.test"));
    command.addAll(List.of("-keystore", KEY_STORE.toString(), "-storepass", PASSWORD));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> output = keytool.inputReader().lines().toList();
    if (keytool.waitFor() != 0) {
      throw new IOException("keytool failed: " + output);
    }
  }
}
