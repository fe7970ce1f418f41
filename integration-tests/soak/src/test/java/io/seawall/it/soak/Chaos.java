package io.seawall.it.soak;

import io.seawall.it.soak.NoticeServer.Mood;
import io.seawall.it.support.FaultProxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Breaks and heals the database and the HTTP service, in an order that the seed decides. */
final class Chaos {
  private interface Fault {
    void begin() throws SQLException;
  }

  private final List<Fault> databaseFaults = new ArrayList<>();
  private final List<Fault> serviceFaults = new ArrayList<>();
  private final Random random;
  private final FaultProxy toDatabase;
  private final FaultProxy toService;
  private final NoticeServer service;
  private final Connection lockHolder;
  private int faults;

  Chaos(
      long seed,
      FaultProxy toDatabase,
      Connection lockHolder,
      FaultProxy toService,
      NoticeServer service)
      throws SQLException {
    this.random = new Random(seed);
    this.toDatabase = toDatabase;
    this.lockHolder = lockHolder;
    this.toService = toService;
    this.service = service;
    lockHolder.setAutoCommit(false);
    databaseFaults.addAll(networkFaults(toDatabase));
    databaseFaults.add(() -> hold("lock table audit"));
    databaseFaults.add(() -> hold("select * from accounts where id < 20 for update skip locked"));
    serviceFaults.addAll(networkFaults(toService));
    for (Mood mood : List.of(Mood.FLAKY, Mood.UNAVAILABLE, Mood.SILENT, Mood.STALLED_BODY)) {
      serviceFaults.add(() -> service.become(mood));
    }
  }

  private static List<Fault> networkFaults(FaultProxy proxy) {
    return List.of(
        proxy::blackHole,
        proxy::blackHoleOpenConnections,
        proxy::dropReplies,
        proxy::stopReading,
        proxy::reset,
        () -> {
          proxy.acceptSilently();
          proxy.reset();
        },
        () -> {
          proxy.delayNewConnections(Duration.ofMillis(800));
          proxy.dropReplies();
        });
  }

  /** Each spell has one fault on each side for up to 3 s, and then up to 3 s of health. */
  void rage(Duration duration) throws SQLException, InterruptedException {
    for (long left = duration.toMillis(); left > 0; ) {
      for (List<Fault> side : List.of(databaseFaults, serviceFaults)) {
        side.get(random.nextInt(side.size())).begin();
        faults++;
      }
      int sick = 200 + random.nextInt(2800);
      int healthy = 200 + random.nextInt(2800);
      Thread.sleep(sick);
      heal();
      Thread.sleep(healthy);
      left -= sick + healthy;
    }
  }

  int faults() {
    return faults;
  }

  private void heal() throws SQLException {
    toDatabase.heal();
    toService.heal();
    service.become(Mood.HEALTHY);
    lockHolder.rollback();
  }

  /** A transaction that the bank left open for good would block this, and so fails the soak. */
  private void hold(String lockingSql) throws SQLException {
    try (Statement statement = lockHolder.createStatement()) {
      statement.setQueryTimeout(30);
      statement.execute(lockingSql);
    }
  }
}
