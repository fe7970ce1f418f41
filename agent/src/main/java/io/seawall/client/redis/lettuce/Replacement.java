package io.seawall.client.redis.lettuce;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.protocol.RedisCommand;
import io.netty.channel.Channel;
import io.seawall.client.redis.Verb;
import io.seawall.guard.Guard;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Closes a connection so that Lettuce opens another, which by itself it never does for one that is
 * silent. It would send the unanswered commands again on the new one, so those are failed first.
 * All of this runs on the connection's event loop, where nothing is sent or read meanwhile.
 */
@SuppressWarnings({"FutureReturnValueIgnored", "ReferenceEquality"})
final class Replacement {
  private static final int MOST_DOUBLINGS = 5;

  private final Link link;
  private final Internals internals;
  private volatile boolean watching;
  private volatile boolean hasHeard;

  /** Since the last reply. A slow server looks the same, so each doubles the wait for the next. */
  private final AtomicInteger replacements = new AtomicInteger();

  Replacement(Link link, Internals internals) {
    this.link = link;
    this.internals = internals;
  }

  /** Whether the connection has ever answered a command that was followed. */
  boolean hasHeard() {
    return hasHeard;
  }

  void heard() {
    if (!hasHeard) {
      hasHeard = true;
    }
    if (replacements.get() != 0) {
      replacements.set(0);
    }
  }

  /** How long a command under this guard may go unanswered, or {@code NONE}. */
  static long toleratedSilence(Guard guard) {
    return Math.min(guard.policy.timeout.oneAttemptNanos, guard.policy.timeout.idleNanos);
  }

  /**
   * A command has timed out. The connection goes if it answers nothing for a second more than the
   * policy allows, so that one hasty caller does not fail the commands of the others.
   */
  void suspect(Channel channel, Guard guard, long nanosCutShort) {
    if (!watching) {
      onEventLoop(channel, () -> watch(channel, guard, nanosCutShort));
    }
  }

  /** For a transaction, a login or a database on which Lettuce and the server could disagree. */
  void closeIf(Channel channel, Guard guard, BooleanSupplier mayDisagree) {
    onEventLoop(
        channel,
        () -> {
          if (channel.isActive() && mayDisagree.getAsBoolean()) {
            close(channel, guard, "to undo a command that timed out", link.batch.breakOff());
          }
        });
  }

  private void watch(Channel channel, Guard guard, long nanosCutShort) {
    RedisCommand<?, ?, ?> oldest = internals.unansweredOn(channel).peek();
    if (oldest != null && !watching) {
      long seconds = 1L << Math.min(replacements.get(), MOST_DOUBLINGS);
      long nanos = nanosCutShort + SECONDS.toNanos(seconds);
      channel.eventLoop().schedule(() -> check(channel, guard, oldest), nanos, NANOSECONDS);
      watching = true;
    }
  }

  private void check(Channel channel, Guard guard, RedisCommand<?, ?, ?> oldest) {
    watching = false;
    if (!channel.isActive() || internals.unansweredOn(channel).peek() != oldest) {
      return;
    }
    List<Tracked<?, ?, ?>> claimed;
    synchronized (link.batch) {
      if (!link.mayBeReplaced() || !hasOnlyCommandsOf(guard, channel)) {
        return;
      }
      claimed = link.batch.breakOff();
    }
    replacements.incrementAndGet();
    close(channel, guard, "since it had stopped answering", claimed);
  }

  /** Another policy, or one with no timeout, may allow a command all the time that it needs. */
  private boolean hasOnlyCommandsOf(Guard guard, Channel channel) {
    for (RedisCommand<?, ?, ?> command : internals.unansweredOn(channel)) {
      Tracked<?, ?, ?> tracked = Internals.layerOf(command, Tracked.class);
      if (tracked != null) {
        if (tracked.isLive() && (tracked.guard != guard || toleratedSilence(guard) == NONE)) {
          return false;
        }
      } else if (!mayRunTwice(command) && !isForsaken(command)) {
        return false;
      }
    }
    return true;
  }

  private boolean isForsaken(RedisCommand<?, ?, ?> command) {
    return command.isDone() && internals.verbOf(command) != Verb.BLOCK;
  }

  private boolean mayRunTwice(RedisCommand<?, ?, ?> command) {
    Verb verb = internals.verbOf(command);
    return verb.setsUp() || verb == Verb.UPKEEP;
  }

  private void close(Channel channel, Guard guard, String why, List<Tracked<?, ?, ?>> claimed) {
    List<RedisCommand<?, ?, ?>> others = new ArrayList<>();
    for (RedisCommand<?, ?, ?> command : internals.unansweredOn(channel)) {
      Tracked<?, ?, ?> tracked = Internals.layerOf(command, Tracked.class);
      if (tracked != null && tracked.claim()) {
        claimed.add(tracked);
      } else if (tracked != null) {
        tracked.withdraw();
      } else if (!command.isDone() && !mayRunTwice(command)) {
        others.add(command);
      }
    }
    RedisConnectionException closed =
        new RedisConnectionException(
            "seawall: timeout: " + guard + ": the connection was closed, " + why);
    others.forEach(command -> command.completeExceptionally(closed));
    // Before the callbacks run, so that what they send waits for the next connection.
    channel.close();
    link.deliver(claimed, closed);
  }

  private static void onEventLoop(Channel channel, Runnable task) {
    try {
      channel.eventLoop().execute(task);
    } catch (RejectedExecutionException shutDown) {
      // Its connections are closed with it.
    }
  }
}
