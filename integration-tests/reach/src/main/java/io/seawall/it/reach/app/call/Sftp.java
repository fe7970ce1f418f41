package io.seawall.it.reach.app.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpException;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** Keeps one session and its channel, and opens others once JSch says that they are gone. */
public final class Sftp {
  private static volatile Session session;
  private static ChannelSftp channel;
  private static ChannelSftp other;

  private Sftp() {}

  /** A second word makes it go through a {@link Tunnel}. */
  public static synchronized void open(String[] port) throws JSchException {
    if (session != null) {
      session.disconnect();
    }
    session = new JSch().getSession("app", "127.0.0.1", Integer.parseInt(port[0]));
    session.setConfig("StrictHostKeyChecking", "no");
    session.setConfig("PreferredAuthentications", "password");
    session.setConfig("kex", "ecdh-sha2-nistp256");
    session.setPassword("secret".getBytes(UTF_8));
    if (port.length > 1) {
      session.setProxy(new Tunnel());
    }
    session.connect();
    openAChannel(port);
  }

  public static synchronized void openAChannel(String[] none) throws JSchException {
    channel = (ChannelSftp) session.openChannel("sftp");
    channel.connect();
  }

  /** Keeps the present channel as the other one. */
  public static synchronized void setAside(String[] withItsSession) {
    other = channel;
    session = Boolean.parseBoolean(withItsSession[0]) ? null : session;
  }

  public static synchronized long sizeByTheOther(String[] name) throws SftpException {
    return other.stat(name[0]).getSize();
  }

  public static synchronized boolean isOpen(String[] none) {
    return session.isConnected() && channel.isConnected();
  }

  public static synchronized void put(String[] words) throws SftpException {
    channel.put(new ByteArrayInputStream(new byte[Integer.parseInt(words[1])]), words[0]);
  }

  public static synchronized long size(String[] name) throws SftpException {
    return channel.stat(name[0]).getSize();
  }

  /** On one thread, since JSch closes a channel whose reader has died. It pauses in between. */
  public static synchronized long sizeAfterAFailure(String[] words) throws Exception {
    try {
      throw new IllegalStateException("got " + channel.stat(words[0]));
    } catch (SftpException expected) {
      pauseUntil(words[2]);
      return channel.stat(words[1]).getSize();
    }
  }

  /** On a thread whose interrupter is held up just after its interrupt, as on a busy machine. */
  public static long sizeAfterASlowInterrupt(String[] words) throws Throwable {
    FutureTask<Long> size = new FutureTask<>(() -> sizeAfterAFailure(words));
    new Thread(size) {
      @Override
      public void interrupt() {
        super.interrupt();
        LockSupport.parkNanos(200_000_000);
      }
    }.start();
    try {
      return size.get();
    } catch (ExecutionException failed) {
      throw failed.getCause();
    }
  }

  /**
   * Makes a transfer whose other end, a URL, is to fail, and then asks for the size of "known".
   * That is on one thread, since JSch closes a channel whose reader has died.
   */
  public static synchronized long sizeAfterAFailedTransfer(String[] words) throws Exception {
    try {
      transfer(words[0], URI.create(words[1]).toURL());
      throw new IllegalStateException("transferred");
    } catch (SftpException expected) {
      if (!channel.isConnected()) {
        openAChannel(words);
      }
      return channel.stat("known").getSize();
    }
  }

  private static void transfer(String way, URL url) throws IOException, SftpException {
    if (way.equals("download")) {
      HttpURLConnection upload = (HttpURLConnection) url.openConnection();
      upload.setDoOutput(true);
      upload.setChunkedStreamingMode(0);
      channel.get("large", upload.getOutputStream());
      return;
    }
    try (InputStream source = url.openStream()) {
      int mode = way.equals("append") ? ChannelSftp.APPEND : ChannelSftp.OVERWRITE;
      channel.put(way.equals("reworded") ? rewording(source) : source, "half", mode);
    }
  }

  public static synchronized int channelId(String[] none) {
    return channel.getId();
  }

  /** It keeps the message of a failure, but not the failure. */
  private static InputStream rewording(InputStream source) {
    return new FilterInputStream(source) {
      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        try {
          return super.read(buffer, offset, length);
        } catch (IOException failure) {
          throw new IOException("the source failed: " + failure.getMessage());
        }
      }
    };
  }

  /**
   * It asks for more at once than the channel's pipe holds, as JSch 0.1.55 does by default. It then
   * pauses, since the pipe breaks once this thread has ended.
   */
  public static synchronized void downloadToAPort(String[] words) throws Exception {
    channel.setBulkRequests(64);
    try (Socket target = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(words[1]))) {
      channel.get(words[0], target.getOutputStream());
    } finally {
      pauseUntil(words[2]);
    }
  }

  public static boolean hasASession(String[] none) {
    return session.isConnected();
  }

  public static synchronized void remove(String[] name) throws SftpException {
    channel.rm(name[0]);
  }

  /** Stops half way, until there is the file that the second word names. */
  public static synchronized void download(String[] words) throws Exception {
    try (InputStream in = channel.get(words[0])) {
      byte[] buffer = new byte[1 << 16];
      int total = 0;
      while (total < 500_000) {
        total += in.read(buffer);
      }
      pauseUntil(words[1]);
      while (in.read(buffer) >= 0) {
        // To the end.
      }
    }
  }

  /** From the other channel to the present one. It stops as a download does. */
  public static synchronized void copy(String[] words) throws Exception {
    try (InputStream in = other.get(words[0])) {
      channel.put(
          new FilterInputStream(in) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
              pauseUntil(words[1]);
              return super.read(buffer, offset, length);
            }
          },
          words[0]);
    }
  }

  private static void pauseUntil(String file) throws IOException {
    Files.write(Paths.get(file + ".asked"), new byte[0]);
    while (!Files.exists(Paths.get(file))) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  public static synchronized int get(String[] name) throws SftpException, IOException {
    int length = 0;
    try (InputStream in = channel.get(name[0])) {
      byte[] buffer = new byte[8192];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        length += count;
      }
    }
    return length;
  }
}
