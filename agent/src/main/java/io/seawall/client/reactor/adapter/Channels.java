package io.seawall.client.reactor.adapter;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import java.util.concurrent.RejectedExecutionException;

/** The ways in which a timeout closes a socket. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a close.
final class Channels {
  private Channels() {}

  static void onLoopOf(Channel channel, Runnable task) {
    try {
      channel.eventLoop().execute(task);
    } catch (RejectedExecutionException shutDown) {
      // The loop has closed its channels.
    }
  }

  /** Or else the kernel would go on to deliver an upload of which the caller has been freed. */
  static void dropUnsentAtClose(Channel channel) {
    if (channel.parent() == null && channel.isActive()) {
      channel.config().setOption(ChannelOption.SO_LINGER, 0);
    }
  }

  /** Goes round the handlers: TLS and HTTP/2 would first wait for their goodbye to be written. */
  static void closeAtOnce(Channel channel) {
    ChannelHandlerContext first = channel.pipeline().firstContext();
    if (first != null) {
      first.close();
    }
  }
}
