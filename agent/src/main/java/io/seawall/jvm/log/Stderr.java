package io.seawall.jvm.log;

import io.seawall.jvm.OwnClasses;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.charset.Charset;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.simple.SimpleLogger;
import org.slf4j.simple.SimpleLoggerFactory;

/**
 * Writes lines, and may block. It goes around the JVM's own {@code System.err}: a blocked write
 * would hold that stream's lock, and java.util.logging flushes the stream as the JVM exits.
 */
final class Stderr implements BiConsumer<Level, String> {
  private final PrintStream stream = new LineStream();
  private final Logger logger = createLogger(stream);

  /** Null if it is not known whether the application has put its own in that place. */
  volatile @Nullable PrintStream jvmsOwn;

  @Override
  public void accept(Level level, String text) {
    String line = "seawall: " + text;
    if (level == Level.BARE) {
      stream.println(text);
    } else if (level == Level.INFO) {
      logger.info(line);
    } else if (level == Level.WARN) {
      logger.warn(line);
    } else {
      logger.error(line);
    }
  }

  /** slf4j-simple finds its settings through the context loader. */
  private static Logger createLogger(PrintStream stream) {
    Thread thread = Thread.currentThread();
    ClassLoader context = thread.getContextClassLoader();
    thread.setContextClassLoader(OwnClasses.LOADER);
    try {
      Logger logger = new SimpleLoggerFactory().getLogger("seawall");
      direct(stream);
      return logger;
    } finally {
      thread.setContextClassLoader(context);
    }
  }

  /** No setting of slf4j-simple takes a stream. */
  private static void direct(PrintStream stream) {
    try {
      Field settings = SimpleLogger.class.getDeclaredField("CONFIG_PARAMS");
      Field output = settings.getType().getDeclaredField("outputChoice");
      Constructor<?> choice = output.getType().getDeclaredConstructor(PrintStream.class);
      settings.setAccessible(true);
      output.setAccessible(true);
      choice.setAccessible(true);
      output.set(settings.get(null), choice.newInstance(stream));
    } catch (ReflectiveOperationException anotherVersion) {
      throw new LinkageError("the bundled slf4j-simple has changed", anotherVersion);
    }
  }

  /** The one in which the JVM's own stream writes. */
  private static Charset charset() {
    String name = System.getProperty("stderr.encoding", System.getProperty("sun.stderr.encoding"));
    try {
      return name == null ? Charset.defaultCharset() : Charset.forName(name);
    } catch (IllegalArgumentException unknown) {
      return Charset.defaultCharset();
    }
  }

  private final class LineStream extends PrintStream {
    private final Charset charset = charset();

    LineStream() {
      super(new FileOutputStream(FileDescriptor.err));
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void println(@Nullable String line) {
      PrintStream current = System.err;
      if (current == jvmsOwn) {
        // One write, so that no other thread's text lands within the line.
        byte[] bytes = (line + System.lineSeparator()).getBytes(charset);
        write(bytes, 0, bytes.length);
      } else {
        current.println(line);
        current.flush();
      }
    }
  }
}
