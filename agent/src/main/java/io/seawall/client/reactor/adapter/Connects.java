package io.seawall.client.reactor.adapter;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.seawall.client.MissingSections;
import io.seawall.client.WeakIdentityMap;
import io.seawall.client.reactor.ReactorHooks;
import io.seawall.guard.Guard;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * The connects of one attempt, which a cancel leaves running. Netty turns to a name's next address
 * only when a connect fails, so under a timeout a silent first address would cost every call.
 */
final class Connects {
  private static final long HURRY_NANOS = MINUTES.toNanos(10);

  /** In a hurry, each address gets the time that is left divided by this. */
  private static final int SHARES = 4;

  /** When an address last accepted after the one before it had taken a whole attempt. */
  private static final WeakIdentityMap<Guard, Long> HURRIED_SINCE = new WeakIdentityMap<>();

  private final Guard guard;
  private volatile @Nullable Channel latest;
  private volatile boolean isUnderOurLimit;
  private volatile long nanosAfterTimeout = NONE;

  Connects(Guard guard) {
    this.guard = guard;
  }

  /** Netty's resolver has its own timeout, and shares its look-ups among connects. */
  void noteLookUpOf(@Nullable SocketAddress remote) {
    if (guard.written.timeout.connectNanos != NONE
        && remote instanceof InetSocketAddress
        && ((InetSocketAddress) remote).isUnresolved()) {
      MissingSections.note(guard, "timeout.connect on a name look-up", ReactorHooks.NAME);
    }
  }

  /** The attempt's channel is about to connect. */
  void begin(Channel channel, long nanosLeft) {
    latest = channel;
    isUnderOurLimit = limit(channel, guard.policy.timeout.connectNanos);
    Long since = HURRIED_SINCE.get(guard);
    if (since != null
        && nanosLeft != NONE
        && guard.watchdog.now() - since < HURRY_NANOS
        && limit(channel, nanosLeft / SHARES)) {
      isUnderOurLimit = false;
    }
  }

  /** The client goes on for an attempt that is over: to the next address, or out of its queue. */
  void beginLate(Channel channel) {
    limit(channel, nanosAfterTimeout);
    if (latest != null && nanosAfterTimeout != NONE) {
      channel.pipeline().addFirst(new NextAddress());
    }
  }

  void succeeded() {
    latest = null;
  }

  /** Netty has given up on the last address. Returns whether that was at the policy's limit. */
  boolean ranOut() {
    HURRIED_SINCE.remove(guard);
    return latest != null && isUnderOurLimit;
  }

  /** The attempt has timed out. Any further connect gets this long. */
  void stop(long nanos) {
    nanosAfterTimeout = nanos;
    Channel channel = latest;
    if (channel != null) {
      Channels.onLoopOf(channel, () -> closeUnlessConnected(channel));
    }
  }

  /** One that is connected belongs to the pool, and others may share it. */
  private static void closeUnlessConnected(Channel channel) {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (!channel.isActive() || (tls != null && !tls.handshakeFuture().isDone())) {
      Channels.closeAtOnce(channel);
    }
  }

  /** Returns whether this is shorter than the channel's limit, and so has replaced it. */
  private static boolean limit(Channel channel, long nanos) {
    long millis = Math.max(1, NANOSECONDS.toMillis(nanos));
    int own = channel.config().getConnectTimeoutMillis();
    boolean shorter = millis < (own > 0 ? own : Integer.MAX_VALUE);
    if (shorter) {
      channel.config().setConnectTimeoutMillis((int) millis);
    }
    return shorter;
  }

  private final class NextAddress extends ChannelInboundHandlerAdapter {
    @Override
    public void channelActive(ChannelHandlerContext context) {
      HURRIED_SINCE.put(guard, guard.watchdog.now());
      context.fireChannelActive();
      if (!context.isRemoved()) {
        context.pipeline().remove(this);
      }
    }
  }
}
