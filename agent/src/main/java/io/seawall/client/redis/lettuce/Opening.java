package io.seawall.client.redis.lettuce;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.RedisCommandTimeoutException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.ConnectTimeoutException;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Requester;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.guard.Waiter;
import io.seawall.guard.Waiters;
import io.seawall.guard.route.Routes;
import io.seawall.policy.destination.Destination;
import java.net.SocketAddress;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Times each wait for the server while a connection opens: the connect, and the round trips of TLS
 * and HELLO. Only silence counts, since a JVM's first connection loads classes for a second or
 * more. All of this runs on the connection's event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Opening extends ChannelDuplexHandler implements Waiter, Requester {
  /** No caller waits for a reconnect, and quicker ones would fill a stalled server's backlog. */
  private static final long LEAST_FOR_A_RECONNECT = SECONDS.toNanos(1);

  private final Routes routes;
  private final Internals internals;
  private final boolean isReconnect;
  private @Nullable Guard guard;
  private @Nullable ChannelPromise connected;
  private @Nullable Future<?> alarm;
  private long limit = NONE;
  private boolean hasWritten;
  private volatile long since = NOT_WAITING;
  private int slot = Waiters.NO_SLOT;

  Opening(Routes routes, Internals internals, boolean isReconnect) {
    this.routes = routes;
    this.internals = internals;
    this.isReconnect = isReconnect;
  }

  /** Lettuce takes the connection into use, and from here on its commands are timed. */
  static void end(Channel channel) {
    Opening opening = channel.pipeline().get(Opening.class);
    if (opening != null) {
      channel.pipeline().remove(opening);
    }
  }

  @Override
  public void connect(
      ChannelHandlerContext context,
      SocketAddress remote,
      SocketAddress local,
      ChannelPromise promise) {
    Destination server = Internals.serverAt(remote);
    guard = server == null ? null : routes.to(server).guard("", "", null);
    if (guard != null && guard.enforces()) {
      long nanos = guard.policy.timeout.oneAttemptNanos;
      limit = isReconnect ? Math.max(nanos, LEAST_FOR_A_RECONNECT) : nanos;
    }
    if (guard != null && !isReconnect && since == NOT_WAITING) {
      since = guard.watchdog.now();
      slot = guard.waiters.addWeakly(this);
    }
    connected = promise;
    context.connect(remote, local, promise);
    if (!promise.isDone()) {
      await(context);
    }
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    // Lettuce may have written already, as the connect's promise completed.
    if (!hasWritten) {
      stop();
    }
    context.fireChannelActive();
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    hasWritten |= message instanceof ByteBuf && ((ByteBuf) message).isReadable();
    context.write(message, promise);
  }

  @Override
  public void flush(ChannelHandlerContext context) {
    context.flush();
    if (hasWritten) {
      await(context);
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    hasWritten = false;
    stop();
    context.fireChannelRead(message);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    limit = NONE;
    stop();
    since = NOT_WAITING;
    if (guard != null) {
      guard.waiters.remove(slot);
      slot = Waiters.NO_SLOT;
    }
  }

  @Override
  public long waitingSince() {
    return since;
  }

  @Override
  public Guard waitsUnder() {
    return requireNonNull(guard);
  }

  @Override
  public WaitPhase phase() {
    return WaitPhase.CONNECT;
  }

  @Override
  public Requester requester() {
    return this;
  }

  /** An event loop cannot tell who has asked for the connection. */
  @Override
  public @Nullable Thread blockedThread() {
    return null;
  }

  private void await(ChannelHandlerContext context) {
    stop();
    if (limit != NONE) {
      alarm = context.executor().schedule(() -> lookOnceMore(context), limit, NANOSECONDS);
    }
  }

  /** An event loop that has been busy reads what has come meanwhile before it runs this. */
  private void lookOnceMore(ChannelHandlerContext context) {
    alarm = context.executor().schedule(() -> fail(context.channel()), 1, MILLISECONDS);
  }

  private void stop() {
    if (alarm != null) {
      alarm.cancel(false);
      alarm = null;
    }
  }

  private void fail(Channel channel) {
    Guard under = requireNonNull(guard);
    String message =
        under.timedOut(TimeoutKind.ofOneAttempt(under.policy.timeout), phase(), this).message();
    under.recordTimeout(Outcome.FAILURE);
    // Lettuce doubles its pause after each failure, up to 30 s. With no agent these would not have
    // been failures, and the application would have gone on as soon as the server did.
    internals.forgetReconnectAttempts(channel);
    if (!requireNonNull(connected).tryFailure(new ConnectTimeoutException(message))) {
      Internals.failHandshake(channel, new RedisCommandTimeoutException(message));
    }
    channel.close();
  }
}
