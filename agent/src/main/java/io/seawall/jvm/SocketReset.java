package io.seawall.jvm;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;

/**
 * Resets a TCP connection of this process on Linux, knowing only its descriptor. Whoever waits on
 * it gets an error, where a shutdown would pass for a clean end. The descriptor stays open and its
 * number taken, for its owner to close.
 */
public final class SocketReset {
  private final Field number = JdkInternals.field(FileDescriptor.class, "fd");
  private final Method duplicate =
      JdkInternals.method(
          JdkInternals.bootClass("sun.nio.fs.UnixNativeDispatcher"), "dup", int.class);

  /** It connects to no address, which for TCP is a reset. */
  private final Method disconnect =
      JdkInternals.method(
          JdkInternals.bootClass("sun.nio.ch.DatagramChannelImpl"),
          "disconnect0",
          FileDescriptor.class,
          boolean.class);

  public SocketReset() throws ReflectiveOperationException {}

  /** Returns false, having done nothing, if the descriptor is no longer that socket's. */
  public boolean reset(int descriptor, long inode) throws IOException, IllegalAccessException {
    if (!isSocket(descriptor, inode)) {
      return false;
    }
    try {
      // The owner may close its number, and another socket get it. Nobody closes this copy.
      int copy = (Integer) duplicate.invoke(null, descriptor);
      FileDescriptor held = new FileDescriptor();
      number.setInt(held, copy);
      try (FileInputStream closer = new FileInputStream(held)) {
        if (!isSocket(copy, inode)) {
          return false;
        }
        disconnect.invoke(null, closer.getFD(), false);
        return true;
      }
    } catch (InvocationTargetException e) {
      if (!isSocket(descriptor, inode)) {
        return false;
      }
      throw new IOException(String.valueOf(e.getCause()), e);
    }
  }

  private static boolean isSocket(int descriptor, long inode) throws IOException {
    try {
      return Files.readSymbolicLink(Paths.get("/proc/self/fd/" + descriptor))
          .toString()
          .equals("socket:[" + inode + "]");
    } catch (NoSuchFileException closed) {
      return false;
    }
  }
}
