package io.seawall.lifecycle;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.fleet.Fleet;
import io.seawall.fleet.Ledger;
import io.seawall.fleet.redis.RedisLink;
import io.seawall.guard.Environment;
import io.seawall.jvm.Grant;
import io.seawall.jvm.HelperPools;
import io.seawall.jvm.HelperThreads;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.settings.FleetSettings;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Beats for the fleet. Redis is asked on a second thread, so a hang there holds up no share. */
final class FleetKeeper extends Ticker {
  /** Until then the application may still be choosing its network stack and its trust store. */
  private static final int TICKS_BEFORE_CONNECTING = 8;

  private static final int LONGEST_DELAY_OF_EXIT_SECONDS = 2;

  final Fleet fleet;

  private final Executor redisThread = HelperPools.single("fleet-redis");
  private @Nullable Future<?> asking;
  private volatile @Nullable FleetSettings settings;
  private long ticks;

  // Only the thread that asks Redis uses these.
  private @Nullable FleetSettings connectedBy;
  private @Nullable RedisLink link;
  private @Nullable Ledger ledger;

  private FleetKeeper(Fleet fleet) {
    super("fleet", (long) (Fleet.BEAT * 1000 / 2));
    this.fleet = fleet;
  }

  static FleetKeeper startFor(Environment environment, DoubleSupplier random) {
    FleetKeeper keeper = new FleetKeeper(new Fleet(environment.watchdog.clock(), random));
    environment.fleet = keeper.fleet.limits();
    keeper.start();
    Runnable atExit =
        new Runnable() {
          @Override
          public void run() {
            keeper.payBeforeExit();
          }
        };
    Runtime.getRuntime().addShutdownHook(new HelperThreads("exit").newThread(atExit));
    return keeper;
  }

  void follow(PolicyFile file) {
    fleet.follow(file);
    settings = file.fleet;
  }

  @Override
  void tick() {
    if (++ticks % 2 == 1) {
      fleet.coast();
    } else if ((ticks >= TICKS_BEFORE_CONNECTING || fleet.hasBeenCalled())
        && (asking == null || asking.isDone())) {
      asking = startBeat();
    }
  }

  private Future<?> startBeat() {
    FutureTask<?> task = new FutureTask<>(this::beat, true);
    redisThread.execute(task);
    return task;
  }

  private void beat() {
    connectAsTheFileSays();
    if (ledger != null) {
      fleet.beat(ledger);
    }
  }

  private void connectAsTheFileSays() {
    FleetSettings wanted = settings;
    if (wanted != null && connectedBy != null && wanted.sameStoreAs(connectedBy)) {
      return;
    }
    if (link != null) {
      link.close();
    }
    link = null;
    ledger = null;
    if (wanted != null) {
      link = new RedisLink(wanted);
      ledger = fleet.ledgerIn(namingItsFailures(link), wanted.name);
    }
    connectedBy = wanted;
  }

  private static Ledger.Store namingItsFailures(RedisLink link) {
    return (script, keys, args) -> {
      try {
        return link.eval(script, keys, args);
      } catch (IOException e) {
        throw new IOException(link + ": " + e.getMessage(), e);
      }
    };
  }

  /** A job that runs for a moment would otherwise never pay for its part of a slow quota. */
  private void payBeforeExit() {
    if (Grant.isWithheld() || !fleet.owesMuch()) {
      return;
    }
    try {
      startBeat().get(LONGEST_DELAY_OF_EXIT_SECONDS, SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException unpaid) {
      // The exit comes first.
    }
  }
}
