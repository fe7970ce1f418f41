package io.seawall.client.redis.lettuce;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.lettuce.core.RedisCommandTimeoutException;
import io.netty.channel.Channel;
import io.seawall.client.NamedField;
import io.seawall.client.WeakIdentityMap;
import io.seawall.guard.Alarm;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.route.Route;
import io.seawall.guard.route.Routes;
import io.seawall.policy.destination.Destination;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Times the HELLO with which Lettuce 6 and later begin a connection. On a silent one they would
 * wait a minute, before they try another or free the caller of {@code connect}.
 *
 * <p>A handshake takes several round trips, and a limit that is too short would keep the
 * application from ever connecting. So the first to a server is not timed, a later one gets at
 * least what the last one took and half as much again, and after three timeouts the next gets ten
 * times that.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Handshakes {
  private static final int EVERY = 4;
  private static final int PATIENCE = 10;

  private static final class History {
    final AtomicInteger timeouts = new AtomicInteger();
    volatile long lastNanos = NONE;
  }

  private final Routes routes;
  private final NamedField result = new NamedField("handshakeFuture");
  private final WeakIdentityMap<Route, History> histories = new WeakIdentityMap<>();

  Handshakes(Routes routes) {
    this.routes = routes;
  }

  void begins(Object handler, Channel channel) {
    Destination server = Internals.serverOf(channel);
    Route route = server == null ? null : routes.to(server);
    Guard guard = route == null ? null : route.guard("", "", null);
    CompletableFuture<?> handshake = (CompletableFuture<?>) result.of(handler);
    if (route == null || guard == null || !guard.enforces() || handshake == null) {
      return;
    }
    History history = histories.getOrCreate(route, History::new);
    long start = guard.watchdog.now();
    handshake.thenRun(
        () -> {
          history.lastNanos = guard.watchdog.now() - start;
          history.timeouts.set(0);
        });
    long limit = guard.policy.timeout.attemptNanos;
    long last = history.lastNanos;
    if (limit != NONE && last != NONE) {
      Alarm alarm = new Limit(guard, channel, handshake, history);
      int factor = history.timeouts.get() % EVERY == EVERY - 1 ? PATIENCE : 1;
      alarm.armAt(start + factor * Math.max(limit, last + last / 2));
      handshake.whenComplete((nothing, failure) -> alarm.disarm());
    }
  }

  private static final class Limit extends Alarm {
    private final Guard guard;
    private final Channel channel;
    private final CompletableFuture<?> handshake;
    private final History history;

    Limit(Guard guard, Channel channel, CompletableFuture<?> handshake, History history) {
      super(guard.watchdog);
      this.guard = guard;
      this.channel = channel;
      this.handshake = handshake;
      this.history = history;
    }

    @Override
    public void run() {
      if (channel.isActive()) {
        channel.eventLoop().execute(this::fail);
      }
    }

    private void fail() {
      if (!handshake.isDone()) {
        history.timeouts.incrementAndGet();
        guard.record(Outcome.FAILURE);
        handshake.completeExceptionally(
            new RedisCommandTimeoutException(guard.timedOut(TimeoutKind.ATTEMPT).message()));
        channel.close();
      }
    }
  }
}
