package io.seawall.client.reactor.adapter;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelProgressiveFuture;
import io.netty.channel.ChannelProgressiveFutureListener;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Reports the progress of one large write, which would otherwise look idle until it is done. It
 * sits next to the socket, since the codecs and TLS do not pass progress on.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write's result is in its promise.
final class Outflow extends ChannelOutboundHandlerAdapter {
  private static final int LARGE = 64 * 1024;

  private final ReactorAttempt attempt;

  private Outflow(ReactorAttempt attempt) {
    this.attempt = attempt;
  }

  static boolean isNeededFor(Object message, @Nullable ByteBuf bytes) {
    return bytes == null ? !(message instanceof HttpRequest) : bytes.readableBytes() > LARGE;
  }

  static void relay(Future<?> result, ChannelPromise to) {
    if (result.isSuccess()) {
      to.trySuccess();
    } else {
      to.tryFailure(result.cause());
    }
  }

  /** Watches the channel until {@link #unwatch}. */
  static Outflow watch(Channel channel, ReactorAttempt attempt) {
    Outflow outflow = new Outflow(attempt);
    channel.pipeline().addFirst(outflow);
    return outflow;
  }

  void unwatch(Channel channel) {
    if (channel.pipeline().context(this) != null) {
      channel.pipeline().remove(this);
    }
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    if (message instanceof Http2DataFrame) {
      // A stream's window reports nothing, and would split the frame just as this does.
      ByteBuf content = ((Http2DataFrame) message).content();
      while (content.readableBytes() > LARGE) {
        context
            .write(new DefaultHttp2DataFrame(content.readRetainedSlice(LARGE)))
            .addListener(written -> attempt.progress());
      }
    }
    context.write(message, context.newProgressivePromise().addListener(new Progress(promise)));
  }

  private final class Progress implements ChannelProgressiveFutureListener {
    private final ChannelPromise promise;

    Progress(ChannelPromise promise) {
      this.promise = promise;
    }

    @Override
    public void operationProgressed(ChannelProgressiveFuture write, long done, long total) {
      attempt.progress();
    }

    @Override
    public void operationComplete(ChannelProgressiveFuture write) {
      relay(write, promise);
    }
  }
}
