package io.seawall.it.reach.call;

import io.seawall.it.support.FaultProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Apache MINA's SFTP server on a directory, behind a proxy. */
final class SftpServer implements AutoCloseable {
  final Path root;
  final FaultProxy proxy;
  private final SshServer server = SshServer.setUpDefaultServer();

  SftpServer(Path parent) throws IOException {
    root = Files.createTempDirectory(parent, "sftp");
    server.setHost("127.0.0.1");
    server.setKeyPairProvider(new SimpleGeneratorHostKeyProvider());
    server.setPasswordAuthenticator((user, password, session) -> password.equals("secret"));
    server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
    server.setFileSystemFactory(new VirtualFileSystemFactory(root));
    server.start();
    proxy = new FaultProxy(server.getPort());
  }

  /** The size of each file. */
  Map<String, Long> files() throws IOException {
    Map<String, Long> sizes = new TreeMap<>();
    try (Stream<Path> files = Files.list(root)) {
      files.forEach(file -> sizes.put(file.getFileName().toString(), file.toFile().length()));
    }
    return sizes;
  }

  @Override
  public void close() throws IOException {
    proxy.close();
    server.stop(true);
  }
}
