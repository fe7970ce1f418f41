package io.seawall.it.soak;

import static io.seawall.it.support.DatabaseServer.PASSWORD;
import static io.seawall.it.support.DatabaseServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.bank.Bank;
import com.zaxxer.hikari.HikariDataSource;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Postgres;
import io.seawall.it.support.RunningJvm;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the bank under random faults for as long as -Dsoak says, then checks what is left. */
final class SoakIT {
  private static final int ROUNDS = 5;

  private static final String POLICY =
      """
      defaults:
        timeout: {attempt: 1s, total: 3s}
        retry: {attempts: 3, backoff: 50ms}
        breaker: {open: 500ms}
      policies:
        - name: database
          match: {protocol: jdbc}
          bulkhead: {max-concurrent: 6, max-wait: 50ms}
        - name: notices
          match: {protocol: http}
          bulkhead: {max-concurrent: 8, max-wait: 50ms}
      """;

  private static final String[] SCHEMA = {
    "create table accounts (id int primary key, balance bigint)",
    "insert into accounts select generate_series(0, 99), 1000",
    // No key, so that a repeated write is stored and seen.
    "create table ledger (id bigint, payer int, payee int, amount int)",
    "create table audit (id int)"
  };

  /** The bank at rest after a round, and how many queries, borrowers and requests it admitted. */
  private record Rest(long threads, long descriptors, long heapKb, String admitted) {}

  private static final Books books = new Books();
  private static final List<Rest> rests = new ArrayList<>();
  @AutoClose private static NoticeServer service;
  private static Postgres postgres;
  private static String database;
  private static String log;

  @BeforeAll
  static void soak() throws Exception {
    Duration duration = Duration.parse("PT" + System.getProperty("soak"));
    long seed = Long.getLong("seed", 1);
    postgres = Postgres.shared();
    database = postgres.createDatabase(SCHEMA);
    service = new NoticeServer();
    try (FaultProxy toDatabase = new FaultProxy(postgres.port());
        FaultProxy toService = new FaultProxy(service.port());
        Connection lockHolder = postgres.connect(database);
        RunningJvm bank = startBank(toDatabase, toService, seed)) {
      Chaos chaos = new Chaos(seed, toDatabase, lockHolder, toService, service);
      for (int round = 0; round < ROUNDS; round++) {
        ask(bank, "start");
        chaos.rage(duration.dividedBy(ROUNDS));
        // Healthy traffic closes the breakers and refills the pool.
        Thread.sleep(8000);
        ask(bank, "stop");
        rests.add(rest(bank));
        System.out.println(rests.get(round));
      }
      log = bank.stderr();
      System.out.println(chaos.faults() + " faults with seed " + seed + "\n" + books);
    }
  }

  private static RunningJvm startBank(FaultProxy toDatabase, FaultProxy toService, long seed)
      throws Exception {
    String url = postgres.url(toDatabase.port(), database);
    return Jvm.of(Bank.class)
        .withJarsOf(HikariDataSource.class, org.slf4j.Logger.class, OkHttpClient.class)
        .withJarsOf(okio.Buffer.class, kotlin.Unit.class, Class.forName("org.postgresql.Driver"))
        // By default a full collection leaves some garbage in place, which would blur the census.
        .options("-Xmx128m", "-XX:MarkSweepDeadRatio=0")
        .policy(POLICY)
        .args(url + "&user=" + USER + "&password=" + PASSWORD)
        .args("http://127.0.0.1:" + toService.port() + "/", String.valueOf(seed))
        .start();
  }

  private static Rest rest(RunningJvm bank) throws Exception {
    String admitted = ask(bank, "crowd");
    String[] census = ask(bank, "census").split(" ", -1);
    return new Rest(
        Long.parseLong(census[0]),
        Long.parseLong(census[1]),
        Long.parseLong(census[2]) / 1024,
        admitted);
  }

  private static String ask(RunningJvm bank, String command) throws Exception {
    bank.send(command);
    String line = bank.readLine();
    for (; !line.startsWith("= "); line = bank.readLine()) {
      books.enter(line);
    }
    return line.substring(2);
  }

  @Test
  void theFaultsBitAndWorkStillGotDone() {
    for (String kind : List.of("transfer", "GET", "POST")) {
      for (String ending : List.of("done", "timeout", "breaker", "bulkhead")) {
        assertThat(books.endings()).anyMatch(e -> e.startsWith(kind) && e.contains(ending), ending);
      }
    }
  }

  @Test
  void balancesAddUpAndAgreeWithTheLedger() throws Exception {
    assertThat(postgres.query(database, "select sum(balance) from accounts"))
        .containsExactly("100000");
    String unexplained =
        """
        select id from accounts a where balance <> 1000
          + (select coalesce(sum(amount), 0) from ledger where payee = a.id)
          - (select coalesce(sum(amount), 0) from ledger where payer = a.id)
        """;
    assertThat(postgres.query(database, unexplained)).isEmpty();
  }

  @Test
  void aTransferIsStoredOnceIfItSucceededAndNeverIfItFailed() throws Exception {
    List<Long> stored =
        postgres.query(database, "select id from ledger").stream().map(Long::valueOf).toList();
    assertStoredOnce(stored, "transfer");
  }

  @Test
  void noPostIsDoubledOrAltered() {
    assertStoredOnce(service.stored(), "POST");
    assertThat(service.altered()).isEmpty();
  }

  @Test
  void noBodyIsCutShortAndNoFailureIsUnchecked() {
    assertThat(books.endings()).noneMatch(e -> e.contains(" corrupt") || e.contains(" unchecked"));
  }

  @Test
  void everyPermitIsBackAfterEveryRound() {
    assertThat(rests).extracting(Rest::admitted).containsOnly("6 6 8");
  }

  /** The slack is for the clients' own idle threads and connections, which come and go. */
  @Test
  void threadsSocketsAndHeapAreFlat() {
    Rest first = rests.get(0);
    Rest last = rests.get(ROUNDS - 1);
    assertThat(last.threads()).isLessThanOrEqualTo(first.threads() + 10);
    assertThat(last.descriptors()).isLessThanOrEqualTo(first.descriptors() + 10);
    assertThat(last.heapKb()).isLessThanOrEqualTo(first.heapKb() + 2048);
  }

  @Test
  void theLogHoldsNoPassword() {
    assertThat(log).contains("seawall").doesNotContain(PASSWORD);
  }

  private static void assertStoredOnce(List<Long> stored, String kind) {
    Set<Long> seen = new HashSet<>();
    assertThat(stored.stream().filter(id -> !seen.add(id)).toList()).as("doubled").isEmpty();
    assertThat(without(books.ids(kind, "done"), seen)).as("reported done, but lost").isEmpty();
    assertThat(without(without(seen, books.ids(kind, "done")), books.ids(kind, "unknown")))
        .as("reported failed, but stored")
        .isEmpty();
  }

  private static List<Long> without(Collection<Long> ids, Set<Long> others) {
    return ids.stream().filter(id -> !others.contains(id)).toList();
  }
}
