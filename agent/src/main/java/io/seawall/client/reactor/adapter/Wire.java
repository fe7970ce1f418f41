package io.seawall.client.reactor.adapter;

import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AttributeKey;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.netty.Connection;
import reactor.netty.NettyPipeline;

/**
 * Shows an attempt what its channel writes and reads. It stays in a pooled connection, where it
 * passes everything on while it follows no attempt.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write's result is in its promise.
final class Wire extends ChannelDuplexHandler {
  /** With this prefix, the application's handlers are added on the network's side of it. */
  private static final String NAME = NettyPipeline.RIGHT + "seawall";

  private static final AttributeKey<Wire> KEY = AttributeKey.valueOf(NAME);

  private final Channel channel;
  private final AtomicReference<@Nullable ReactorAttempt> followed = new AtomicReference<>();
  private boolean inInterimResponse;
  private boolean isCut;

  private Wire(Channel channel) {
    this.channel = channel;
  }

  /** Called on the channel's loop. */
  static Wire of(Channel channel) {
    Wire wire = channel.attr(KEY).get();
    if (wire == null) {
      wire = new Wire(channel);
      channel.attr(KEY).set(wire);
      // A channel that has closed has lost its handlers.
      if (channel.pipeline().get(NettyPipeline.ReactiveBridge) != null) {
        channel.pipeline().addBefore(NettyPipeline.ReactiveBridge, NAME, wire);
      }
      SharedConnection.count(channel);
    }
    return wire;
  }

  /** The attempt whose response this is, if some of the body has yet to arrive. */
  static @Nullable ReactorAttempt attemptBehind(Connection response) {
    Wire wire = response.channel().attr(KEY).get();
    ReactorAttempt attempt = wire == null ? null : wire.followed.get();
    return attempt != null && attempt.isAnsweredBy(response) ? attempt : null;
  }

  /** Such as 100 Continue. */
  static boolean isInterim(HttpResponseStatus status) {
    return status.codeClass() == HttpStatusClass.INFORMATIONAL
        && !status.equals(HttpResponseStatus.SWITCHING_PROTOCOLS);
  }

  boolean isOf(Channel other) {
    return channel.equals(other);
  }

  void follow(ReactorAttempt attempt) {
    inInterimResponse = false;
    followed.set(attempt);
  }

  boolean follows(ReactorAttempt attempt) {
    return attempt.equals(followed.get());
  }

  /** Returns whether it was following the attempt. */
  boolean release(ReactorAttempt attempt) {
    return followed.compareAndSet(attempt, null);
  }

  void onItsLoop(Runnable task) {
    Channels.onLoopOf(channel, task);
  }

  /** Ends an exchange whose time has run out. Called on the loop. */
  void cut(ReactorAttempt attempt) {
    release(attempt);
    if (SharedConnection.resetUpgradedStream(channel)) {
      return;
    }
    // From here on nothing is passed on, or the close could look like the end of the body.
    isCut = true;
    ChannelHandlerContext context = channel.pipeline().context(this);
    Channels.dropUnsentAtClose(channel);
    if (!attempt.hasResponse()) {
      attempt.unsubscribe();
    } else if (context != null) {
      context.fireExceptionCaught(attempt.timeoutInItsBody());
      attempt.reportCutResponse();
    }
    if (channel.parent() == null) {
      Channels.closeAtOnce(channel);
    } else {
      channel.close();
      SharedConnection.doubt(channel.parent());
    }
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    ReactorAttempt attempt = followed.get();
    if (attempt == null) {
      context.write(message, promise);
    } else {
      attempt.upload().write(context, message, promise);
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ReactorAttempt attempt = followed.get();
    if (attempt != null && (attempt.hasTimedOut() || !tell(attempt, message))) {
      cut(attempt);
    }
    if (isCut) {
      ReferenceCountUtil.release(message);
    } else {
      context.fireChannelRead(message);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    ReactorAttempt attempt = followed.get();
    if (attempt != null && release(attempt) && !attempt.breaks(cause)) {
      cut(attempt);
    }
    if (!isCut) {
      context.fireExceptionCaught(cause);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    ReactorAttempt attempt = followed.get();
    if (attempt != null && release(attempt) && !attempt.closes(channel)) {
      cut(attempt);
    }
    context.fireChannelInactive();
  }

  /**
   * Returns false after the timeout. An attempt ends before its last message is passed on, which
   * gives the connection to the next request and lets the application make one.
   */
  private boolean tell(ReactorAttempt attempt, Object message) {
    if (message instanceof HttpObject && ((HttpObject) message).decoderResult().isFailure()) {
      release(attempt);
      return attempt.breaks(new DecoderException(((HttpObject) message).decoderResult().cause()));
    }
    boolean isHead = message instanceof HttpResponse;
    if (isHead) {
      inInterimResponse = isInterim(((HttpResponse) message).status());
    }
    if (inInterimResponse) {
      return true;
    }
    if (isHead) {
      attempt.headArrives((HttpResponse) message);
    } else if (attempt.hasResponse()) {
      attempt.received();
    }
    if (!(message instanceof LastHttpContent)) {
      return true;
    }
    release(attempt);
    return attempt.responseEnds(isHead);
  }
}
