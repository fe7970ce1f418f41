package io.seawall.it.reach.app.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Keeps one session and its channel, and opens others once JSch says that they are gone. */
public final class Sftp {
  private static Session session;
  private static ChannelSftp channel;
  private static ChannelSftp other;

  private Sftp() {}

  public static synchronized void open(String[] port) throws JSchException {
    if (session != null) {
      session.disconnect();
    }
    session = new JSch().getSession("app", "127.0.0.1", Integer.parseInt(port[0]));
    session.setConfig("StrictHostKeyChecking", "no");
    session.setConfig("PreferredAuthentications", "password");
    session.setConfig("kex", "ecdh-sha2-nistp256");
    session.setPassword("secret".getBytes(UTF_8));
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
      Files.createFile(Paths.get(words[1] + ".asked"));
      while (!Files.exists(Paths.get(words[1]))) {
        Thread.sleep(10);
      }
      while (in.read(buffer) >= 0) {
        if (other != null) {
          other.stat(".");
        }
      }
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
