package io.seawall.client.redis.lettuce;

import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.protocol.DefaultEndpoint;
import io.netty.channel.Channel;
import io.seawall.client.redis.Verb;
import io.seawall.guard.Guard;
import io.seawall.guard.route.Route;
import io.seawall.guard.route.Routes;
import io.seawall.policy.destination.Destination;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One of Lettuce's connections over all its reconnects, and what a failure of ours means for it.
 */
@SuppressWarnings("ReferenceEquality")
final class Link {
  final Outbox outbox = new Outbox();
  final Batch batch = new Batch();
  final Replacement replacement;
  final boolean isClusterNode;

  /** The unanswered commands that hold up the others on purpose. */
  final AtomicInteger blockers = new AtomicInteger();

  /** Whether it has a subscription, or something else that a new connection would lose. */
  volatile boolean pinned;

  private final Internals internals;

  /** Weak, since the link is kept by it. */
  private final WeakReference<DefaultEndpoint> endpoint;

  private volatile @Nullable Route route;

  Link(DefaultEndpoint endpoint, Internals internals) {
    this.endpoint = new WeakReference<>(endpoint);
    this.internals = internals;
    replacement = new Replacement(this, internals);
    isClusterNode = endpoint.getClass().getName().endsWith(".ClusterNodeEndpoint");
  }

  /** Sentinels may lead each connect to another server. */
  void connected(Channel channel, Routes routes) {
    Destination server = Internals.serverAt(channel.remoteAddress());
    route = server == null ? null : routes.to(server);
  }

  /** That of the latest connection. */
  @Nullable Route route() {
    return route;
  }

  /** Whether it has lost its connection, other than by being closed. */
  boolean isDown() {
    DefaultEndpoint open = endpoint.get();
    return open != null && !open.isClosed() && activeChannel() == null;
  }

  /** Whether closing it would cost nothing that the application has on the server. */
  boolean mayBeClosed() {
    DefaultEndpoint open = endpoint.get();
    return open != null && internals.reconnects(open) && !pinned && blockers.get() == 0;
  }

  boolean mayBeReplaced() {
    return mayBeClosed() && !batch.isOpen();
  }

  /** Ends a command that has timed out or been rejected, unless its reply was first. */
  void fail(Tracked<?, ?, ?> command, Throwable failure) {
    List<Tracked<?, ?, ?>> claimed = new ArrayList<>();
    synchronized (batch) {
      if (!command.claim()) {
        return;
      }
      claimed.add(command);
      if (command.isInBatch || (command.verb == Verb.WATCH && !batch.loseWatch())) {
        claimed.addAll(batch.claimAll());
      }
    }
    outbox.drain();
    Channel channel = activeChannel();
    Guard guard = command.guard;
    if (channel == null) {
      claimed.forEach(this::takeOutOfTheQueue);
    } else if (guard != null) {
      // Before the caller is freed, so that its next command is not taken into the transaction.
      for (Tracked<?, ?, ?> lost : claimed) {
        if (lost.verb.endsTransaction()) {
          replacement.closeIf(channel, guard, () -> !lost.wasSent());
        } else if ((lost.verb == Verb.MULTI || lost.verb.setsUp()) && !lost.isInBatch) {
          replacement.closeIf(channel, guard, lost::wasSent);
        }
      }
      if (failure instanceof RedisCommandTimeoutException && blockers.get() == 0) {
        replacement.suspect(channel, guard, command.nanosCutShort());
      }
    }
    deliver(claimed, failure);
  }

  /** Lettuce or the application has ended a command before its reply. */
  void lostByOthers(Tracked<?, ?, ?> command, boolean timedOut) {
    if (command.verb == Verb.MULTI) {
      batch.multiFailed();
    }
    outbox.drain();
    Channel channel = activeChannel();
    Guard guard = command.guard;
    if (timedOut && channel != null && guard != null && guard.enforces()) {
      replacement.suspect(channel, guard, command.nanosCutShort());
    }
  }

  void deliver(List<Tracked<?, ?, ?>> claimed, Throwable failure) {
    for (Tracked<?, ?, ?> command : claimed) {
      DefaultEndpoint open = endpoint.get();
      if (command.verb == Verb.MULTI && !command.isInBatch && open != null) {
        batch.multiFailed();
        internals.forgetTransaction(open);
      }
      command.deliver(failure);
    }
  }

  /** Callers that are freed send more, and the queue has no bound. */
  private void takeOutOfTheQueue(Tracked<?, ?, ?> command) {
    DefaultEndpoint open = endpoint.get();
    if (open != null && command.wasWritten()) {
      internals.offlineQueueOf(open).remove(command);
    }
  }

  private @Nullable Channel activeChannel() {
    DefaultEndpoint open = endpoint.get();
    Channel channel = open == null ? null : internals.channelOf(open);
    return channel != null && channel.isActive() ? channel : null;
  }
}
