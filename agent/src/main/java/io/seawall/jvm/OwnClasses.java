package io.seawall.jvm;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The agent's own class files, and which loaders are the JDK's. */
public final class OwnClasses {
  public static final ClassLoader LOADER = requireNonNull(OwnClasses.class.getClassLoader());

  private static final @Nullable ClassLoader PLATFORM = LOADER.getParent();

  private OwnClasses() {}

  public static boolean isJdk(@Nullable ClassLoader loader) {
    return loader == null || loader == PLATFORM;
  }

  /**
   * Runs the static initializers of classes that only a timeout or a failure would need. By then
   * memory may be short, and a class whose initializer has failed is lost for good.
   */
  public static void initialize(Class<?>... types) {
    for (Class<?> type : types) {
      ClassLoader loader = Privileged.loaderOf(type);
      try {
        Class.forName(type.getName(), true, loader);
        // The compiler's table for a switch on an enum.
        Class.forName(type.getName() + "$1", true, loader);
      } catch (ClassNotFoundException hasNoSwitch) {
        // Most have none.
      }
    }
  }

  public static byte[] bytesOf(String className) throws IOException {
    try (InputStream in = LOADER.getResourceAsStream(className.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new FileNotFoundException(className);
      }
      return readAll(in);
    }
  }

  /** Java 8 has no {@code readAllBytes}. */
  public static byte[] readAll(InputStream in) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] buffer = new byte[8192];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      bytes.write(buffer, 0, count);
    }
    return bytes.toByteArray();
  }
}
