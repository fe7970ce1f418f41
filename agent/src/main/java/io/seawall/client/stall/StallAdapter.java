package io.seawall.client.stall;

import io.seawall.client.stall.StallHooks.Operation;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Target;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Leads the writes to a drill's destination into their {@link HeldConnection}. */
public final class StallAdapter implements Adapter {
  public StallAdapter(Routes routes) {}

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Stall stall = invocation.context().worksForFleet() ? null : Stall.current;
    Operation operation = (Operation) invocation.operation();
    Object socket =
        operation == Operation.TRANSFER
            ? invocation.arguments()[2]
            : Descriptor.ownerOf(invocation.receiver());
    HeldConnection connection = stall == null ? null : stall.connectionOf(socket);
    if (connection == null) {
      return invocation.proceed();
    }
    switch (operation) {
      case WRITE:
        return write(invocation, connection);
      case TRANSFER:
        Object[] arguments = invocation.arguments();
        return invocation.proceed(
            invocation.receiver(), arguments[0], arguments[1], new Copying((SocketChannel) socket));
      case SHUT_DOWN:
        Target real = invocation.target();
        return connection.defersShutdown(() -> real.invoke(socket)) ? socket : invocation.proceed();
      default:
        connection.closing();
        return null;
    }
  }

  private static @Nullable Object write(Invocation write, HeldConnection connection)
      throws Throwable {
    Object[] arguments = write.arguments();
    long taken;
    try {
      taken = connection.write(buffersOf(arguments));
    } catch (RuntimeException | Error fault) {
      // The real write comes next, and must not overtake what is held.
      connection.deliver();
      throw fault;
    }
    if (taken == HeldConnection.NOT_HELD) {
      return write.proceed();
    }
    return arguments[0] instanceof ByteBuffer ? (Object) (int) taken : (Object) taken;
  }

  private static ByteBuffer[] buffersOf(Object[] arguments) {
    if (arguments[0] instanceof ByteBuffer) {
      return new ByteBuffer[] {(ByteBuffer) arguments[0]};
    }
    int from = (Integer) arguments[1];
    int count = (Integer) arguments[2];
    return arguments[0] instanceof byte[]
        ? new ByteBuffer[] {ByteBuffer.wrap((byte[]) arguments[0], from, count)}
        : Arrays.copyOfRange((ByteBuffer[]) arguments[0], from, from + count);
  }

  /** Keeps the kernel from sending a file by itself, ahead of the bytes that are held. */
  private static final class Copying implements WritableByteChannel {
    private final SocketChannel channel;

    Copying(SocketChannel channel) {
      this.channel = channel;
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
      return channel.write(bytes);
    }

    @Override
    public boolean isOpen() {
      return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
