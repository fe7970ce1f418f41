package io.seawall.client.reactor.adapter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.DefaultHttp2PingFrame;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.util.AttributeKey;
import io.seawall.jvm.log.Log;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/2 connection. A timeout resets only its own stream, so a dead connection would stay in
 * the pool. It is retired instead: it takes no new streams, and is closed after its last. All here
 * runs on the connection's loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for these.
final class SharedConnection {
  private static final AttributeKey<SharedConnection> KEY =
      AttributeKey.valueOf("seawall.sharedConnection");
  private static final long PING_PATIENCE_MILLIS = 2_000;
  private static final long CHECK_EVERY_MILLIS = 500;

  private final Channel socket;
  private final Http2FrameCodec codec;

  /** Unlike the codec's count, this includes those that have yet to send their headers. */
  private int streams;

  private boolean isPinging;
  private boolean isRetired;

  private SharedConnection(Channel socket, Http2FrameCodec codec) {
    this.socket = socket;
    this.codec = codec;
  }

  /** Notes a request's channel, if that is a stream. */
  static void count(Channel channel) {
    SharedConnection shared = channel.parent() == null ? null : of(channel.parent());
    if (shared != null) {
      shared.streams++;
      channel.closeFuture().addListener(closed -> shared.streams--);
    }
  }

  /**
   * A request that upgrades to h2c is written to the socket itself, which others share before the
   * response comes. Returns false if that has not happened here.
   */
  static boolean resetUpgradedStream(Channel channel) {
    SharedConnection shared = channel.parent() == null ? of(channel) : null;
    ChannelHandlerContext context = channel.pipeline().context(Http2FrameCodec.class);
    if (shared == null || context == null) {
      return false;
    }
    shared.codec.resetStream(
        context,
        Http2CodecUtil.HTTP_UPGRADE_STREAM_ID,
        Http2Error.CANCEL.code(),
        context.newPromise());
    context.flush();
    doubt(channel);
    return true;
  }

  /** One of its streams has timed out, and has been closed. */
  static void doubt(Channel socket) {
    SharedConnection shared = of(socket);
    if (shared == null || shared.isRetired) {
      return;
    }
    if (shared.streams == 0 && shared.codec.connection().numActiveStreams() <= 1) {
      shared.retire();
    } else if (!shared.isPinging) {
      // A retired connection keeps its place in the pool, which an event stream may never free.
      shared.retireUnlessItAnswers();
    }
  }

  private static @Nullable SharedConnection of(Channel socket) {
    SharedConnection shared = socket.attr(KEY).get();
    Http2FrameCodec codec = shared != null ? null : socket.pipeline().get(Http2FrameCodec.class);
    if (codec != null) {
      shared = new SharedConnection(socket, codec);
      socket.attr(KEY).set(shared);
    }
    return shared;
  }

  private void retireUnlessItAnswers() {
    isPinging = true;
    Listener listener = new Listener();
    socket.pipeline().addFirst(listener);
    socket.writeAndFlush(new DefaultHttp2PingFrame(0));
    socket.read();
    Runnable judge =
        () -> {
          isPinging = false;
          if (!listener.hasHeard && !isRetired) {
            retire();
          }
        };
    socket.eventLoop().schedule(judge, PING_PATIENCE_MILLIS, MILLISECONDS);
  }

  /** The pool heeds a server's GOAWAY. With the highest stream id, that ends no stream. */
  private void retire() {
    isRetired = true;
    try {
      if (!codec.connection().goAwayReceived()) {
        codec
            .connection()
            .goAwayReceived(Integer.MAX_VALUE, Http2Error.NO_ERROR.code(), Unpooled.EMPTY_BUFFER);
      }
      closeWhenIdle();
    } catch (Http2Exception fault) {
      Log.fault("a dead HTTP/2 connection may stay open", fault);
    }
  }

  private void closeWhenIdle() {
    Runnable check =
        () -> {
          if (streams == 0 && codec.connection().numActiveStreams() == 0) {
            Channels.dropUnsentAtClose(socket);
            Channels.closeAtOnce(socket);
          } else if (socket.isActive()) {
            closeWhenIdle();
          }
        };
    socket.eventLoop().schedule(check, CHECK_EVERY_MILLIS, MILLISECONDS);
  }

  private static final class Listener extends ChannelInboundHandlerAdapter {
    boolean hasHeard;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      hasHeard = true;
      context.fireChannelRead(message);
      if (!context.isRemoved()) {
        context.pipeline().remove(this);
      }
    }
  }
}
