package io.seawall.it.soak;

import static io.seawall.it.support.DatabaseServer.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.soak.Books.Audit;
import io.seawall.it.soak.Servers.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the bank under seeded faults for as long as -Dsoak says, then checks what is left. */
final class SoakIT {
  private static final Duration LENGTH = Duration.parse("PT" + System.getProperty("soak", "24s"));
  private static final long SEED = Long.getLong("seed", 1);
  private static final long ROUNDS = Math.max(3, Math.min(LENGTH.toMinutes(), 12));

  private static final List<Rest> rests = new ArrayList<>();
  @AutoClose private static Servers servers;
  @AutoClose private static RunningBank bank;
  private static Chaos chaos;
  private static Customers customers;

  @BeforeAll
  static void soak() throws Exception {
    servers = new Servers();
    bank = new RunningBank(servers, SEED);
    chaos = new Chaos(SEED, servers, bank);
    customers = new Customers(SEED, servers, bank);
    for (int round = 0; round < ROUNDS; round++) {
      bank.policy.setInAFleet(round % 3 != 1);
      chaos.wake();
      customers.comeDuring(() -> chaos.rage(LENGTH.dividedBy(ROUNDS)));
      rests.add(Rest.take(servers, bank));
      System.out.println(rests.get(round));
    }
    Files.writeString(Path.of("target/soak-endings.txt"), bank.books.toString());
    printFigures();
  }

  static Stream<String> clients() {
    return servers.clients.stream().map(Client::name);
  }

  @ParameterizedTest
  @MethodSource("clients")
  void aWriteIsStoredOnceIfItSucceededAndNeverIfItFailed(String client) throws Exception {
    Audit audit = audit(client);
    assertThat(audit.doubled().stream()).as("doubled by %s", client).isEmpty();
    assertThat(audit.lost().stream()).as("lost by %s", client).isEmpty();
    assertThat(audit.unexplained()).as("failed or altered, but stored by %s", client).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("clients")
  void aCallGetsItsOwnAnswerOrAnExceptionOfItsClient(String client) {
    assertThat(bank.books.count(client, ".* wrong .*")).as(client).isZero();
  }

  @ParameterizedTest
  @MethodSource("clients")
  void theFaultsBitAndWorkStillGotDone(String client) {
    for (String ending : List.of("write done .*", "read done .*", ".* timeout")) {
      assertThat(bank.books.count(client, ending)).as("%s %s", client, ending).isPositive();
    }
  }

  @Test
  void balancesAddUpAndAgreeWithTheLedger() throws Exception {
    assertThat(servers.query("select sum(balance) from accounts")).containsExactly("100000");
    String unexplained =
        """
        select id from accounts a where balance <> 1000
          + (select coalesce(sum(amount), 0) from ledger where payee = a.id)
          - (select coalesce(sum(amount), 0) from ledger where payer = a.id)
        """;
    assertThat(servers.query(unexplained)).isEmpty();
  }

  @Test
  void everyIncomingRequestIsServedOrTurnedAway() {
    assertThat(customers.answers).containsOnlyKeys("done", "failed", "unknown", "503");
  }

  @Test
  void everyDrillPasses() {
    assertThat(chaos.drills).isNotEmpty().allSatisfy(verdict -> verdict.is(0, "PASS"));
  }

  @Test
  void everyPermitIsBackAtEveryRest() {
    for (Rest rest : rests) {
      assertThat(rest.missingPermits().values()).as("%s", rest).containsOnly(0);
    }
  }

  /** The slack is for idle threads and pooled connections, which come and go. */
  @Test
  void threadsDescriptorsAndHeapAreFlat() {
    Rest first = rests.get(0);
    for (Rest rest : rests) {
      assertThat(rest.threads()).isLessThanOrEqualTo(first.threads() + 30);
      assertThat(rest.descriptors()).isLessThanOrEqualTo(first.descriptors() + 20);
      assertThat(rest.heapKb()).isLessThanOrEqualTo(first.heapKb() + 2048);
    }
  }

  @Test
  void theLogTellsOfTheFleetsOutagesAndHoldsNoFaultOrPassword() throws Exception {
    assertThat(bank.jvm.stderr())
        .contains("cannot reach Redis")
        .doesNotContain("internal fault", PASSWORD);
  }

  private static Audit audit(String client) throws Exception {
    return bank.books.audit(client, servers.client(client).stored().call());
  }

  private static void printFigures() throws Exception {
    System.out.printf(
        "%nSeed %d: %d faults, %d reloads, %d drills. Incoming requests: %s%n%n",
        SEED, chaos.faults(), bank.policy.reloads(), chaos.drills.size(), customers.answers);
    printRow(
        "Client",
        "Writes",
        "Reads",
        "Timeouts",
        "Rejected",
        "Longest ms",
        "Doubled",
        "Lost",
        "Wrong");
    Books books = bank.books;
    for (String client : clients().toList()) {
      Audit audit = audit(client);
      printRow(
          client,
          books.count(client, "write done .*"),
          books.count(client, "read done .*"),
          books.count(client, ".* timeout"),
          books.count(client, ".* (breaker|bulkhead)"),
          books.longestMillis(client),
          audit.doubled().cardinality(),
          audit.lost().cardinality(),
          audit.unexplained().size() + books.count(client, ".* wrong .*"));
    }
    System.out.println();
    printRow("Rest", "Threads", "Descriptors", "Heap KiB", "Permits out");
    int number = 0;
    for (Rest rest : rests) {
      int permits = rest.missingPermits().values().stream().mapToInt(Math::abs).sum();
      printRow(++number, rest.threads(), rest.descriptors(), rest.heapKb(), permits);
    }
  }

  private static void printRow(Object... cells) {
    System.out.println("%12s".repeat(cells.length).formatted(cells));
  }
}
