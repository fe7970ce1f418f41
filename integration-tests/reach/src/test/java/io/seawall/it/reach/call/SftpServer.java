package io.seawall.it.reach.call;

import io.seawall.it.support.FaultProxy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.io.IoSession;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.server.session.ServerSessionImpl;
import org.apache.sshd.server.session.SessionFactory;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Apache MINA's SFTP server on a directory, behind a proxy. */
final class SftpServer implements AutoCloseable {
  final Path root;
  final FaultProxy proxy;

  /** OpenSSH may drop a session at such a message. This server ignores it. */
  final AtomicInteger dataAfterAClose = new AtomicInteger();

  private final SshServer server = SshServer.setUpDefaultServer();

  SftpServer(Path parent) throws IOException {
    root = Files.createTempDirectory(parent, "sftp");
    server.setHost("127.0.0.1");
    server.setKeyPairProvider(new SimpleGeneratorHostKeyProvider());
    server.setPasswordAuthenticator((user, password, session) -> password.equals("secret"));
    server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
    server.setFileSystemFactory(new VirtualFileSystemFactory(root));
    server.setSessionFactory(
        new SessionFactory(server) {
          @Override
          protected ServerSessionImpl doCreateSession(IoSession connection) throws Exception {
            return new WatchedSession(connection);
          }
        });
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

  private final class WatchedSession extends ServerSessionImpl {
    private final Set<Integer> closedChannels = new HashSet<>();

    WatchedSession(IoSession connection) throws Exception {
      super(server, connection);
    }

    @Override
    protected void doHandleMessage(Buffer message) throws Exception {
      ByteBuffer peek = ByteBuffer.wrap(message.array(), message.rpos(), message.available());
      byte type = peek.get();
      if (type == SshConstants.SSH_MSG_CHANNEL_CLOSE) {
        closedChannels.add(peek.getInt());
      } else if (type == SshConstants.SSH_MSG_CHANNEL_DATA
          && closedChannels.contains(peek.getInt())) {
        dataAfterAClose.incrementAndGet();
      }
      super.doHandleMessage(message);
    }
  }
}
