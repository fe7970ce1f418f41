package io.seawall.client.tcp;

import io.seawall.instrument.hook.Action;
import io.seawall.instrument.hook.Invocation;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes a large write in slices, each with a timeout of its own. The JDK shows no progress within
 * one write, so an upload that is only long would otherwise look blocked.
 */
final class Slices {
  static final int BYTES = 64 << 10;

  interface Timer {
    @Nullable Object time(Action slice) throws Throwable;
  }

  private Slices() {}

  /** Of any of the hooked writes. It is 0 for arguments that the JDK will refuse. */
  static long lengthOf(Object[] arguments) {
    Object source = arguments[0];
    if (source instanceof Integer) {
      return 1;
    }
    if (source instanceof ByteBuffer) {
      return ((ByteBuffer) source).remaining();
    }
    if (source instanceof byte[]) {
      int whole = ((byte[]) source).length;
      return arguments.length == 1 ? whole : partOf(whole, arguments);
    }
    if (!(source instanceof ByteBuffer[])) {
      return 0;
    }
    long length = 0;
    for (ByteBuffer buffer : buffersOf(arguments)) {
      if (buffer == null) {
        return 0;
      }
      length += buffer.remaining();
    }
    return length;
  }

  static @Nullable Object write(Invocation write, Timer timer) throws Throwable {
    Object[] arguments = write.arguments();
    long length = lengthOf(arguments);
    if (length <= BYTES) {
      return timer.time(write);
    }
    Object source = arguments[0];
    if (source instanceof byte[]) {
      writeBytes(write, (byte[]) source, (int) length, timer);
      return null;
    }
    if (source instanceof ByteBuffer) {
      return writeBuffer((ByteBuffer) source, write, timer);
    }
    return writeBuffers(buffersOf(arguments), write, timer);
  }

  /** Small buffers stay together, or each would take a system call and a packet. */
  private static long writeBuffers(ByteBuffer[] buffers, Invocation write, Timer timer)
      throws Throwable {
    long written = 0;
    for (int next = 0; next < buffers.length; ) {
      int first = next;
      long length = buffers[next++].remaining();
      while (next < buffers.length && length + buffers[next].remaining() <= BYTES) {
        length += buffers[next++].remaining();
      }
      int count = next - first;
      Action group = () -> write.proceed(write.receiver(), buffers, first, count);
      long taken =
          count == 1 ? writeBuffer(buffers[first], group, timer) : Reads.countOf(timer.time(group));
      written += taken;
      if (taken < length) {
        break;
      }
    }
    return written;
  }

  private static void writeBytes(Invocation write, byte[] bytes, int length, Timer timer)
      throws Throwable {
    boolean takesARange = write.arguments().length > 1;
    int start = takesARange ? (Integer) write.arguments()[1] : 0;
    for (int left = length; left > 0; left -= BYTES) {
      int from = start + length - left;
      int count = Math.min(left, BYTES);
      Object[] slice =
          takesARange
              ? new Object[] {bytes, from, count}
              : new Object[] {Arrays.copyOfRange(bytes, from, from + count)};
      timer.time(() -> write.proceed(write.receiver(), slice));
    }
  }

  /** Stops where the channel takes less than it is given, as the whole write would have. */
  private static int writeBuffer(ByteBuffer buffer, Action write, Timer timer) throws Throwable {
    int start = buffer.position();
    int end = buffer.limit();
    try {
      while (buffer.position() < end) {
        buffer.limit(buffer.position() + Math.min(BYTES, end - buffer.position()));
        timer.time(write);
        if (buffer.hasRemaining()) {
          break;
        }
      }
    } finally {
      buffer.limit(end);
    }
    return buffer.position() - start;
  }

  private static ByteBuffer[] buffersOf(Object[] arguments) {
    ByteBuffer[] all = (ByteBuffer[]) arguments[0];
    int count = partOf(all.length, arguments);
    int from = count == 0 ? 0 : (Integer) arguments[1];
    return Arrays.copyOfRange(all, from, from + count);
  }

  private static int partOf(int whole, Object[] arguments) {
    int offset = (Integer) arguments[1];
    int count = (Integer) arguments[2];
    return offset < 0 || count < 0 || count > whole - offset ? 0 : count;
  }
}
