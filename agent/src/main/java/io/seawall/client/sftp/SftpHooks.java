package io.seawall.client.sftp;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.hook.Hook;
import java.util.Arrays;

/**
 * The two methods in which JSch moves a file. They are hooked whatever the policies name, since any
 * policy can fail a transfer's source or target.
 */
public final class SftpHooks {
  private static final String CHANNEL = "com/jcraft/jsch/ChannelSftp";
  private static final String NAME = "Ljava/lang/String;";
  private static final String MONITOR = "Lcom/jcraft/jsch/SftpProgressMonitor;";

  /** Public, since the adapter is in another class loader. */
  public enum Operation {
    UPLOAD,
    DOWNLOAD
  }

  private SftpHooks() {}

  public static Client client() {
    String upload = "(Ljava/io/InputStream;" + NAME + MONITOR + "I)V";
    String download = "(" + NAME + "Ljava/io/OutputStream;" + MONITOR + "IJ)V";
    return new Client(
        "io.seawall.client.sftp.adapter.SftpAdapter",
        "com.jcraft.jsch.ChannelSftp",
        Arrays.asList(
            Hook.around(CHANNEL, "_put", upload, Operation.UPLOAD).withPrologueIn(CHANNEL),
            Hook.around(CHANNEL, "_get", download, Operation.DOWNLOAD)
                .asProtected()
                .withPrologueIn(CHANNEL)));
  }
}
