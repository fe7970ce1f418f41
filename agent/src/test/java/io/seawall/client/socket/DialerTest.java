package io.seawall.client.socket;

import static io.seawall.guard.FakeWorld.MS;
import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.guard.FakeWorld;
import io.seawall.guard.Guard;
import io.seawall.guard.Requester;
import io.seawall.instrument.hook.Action;
import io.seawall.policy.destination.Destination;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialerTest implements Dialer.Owner, Dial.Line, Probes {
  private static final InetAddress A = address(1);
  private static final InetAddress B = address(2);
  private static final InetAddress C = address(3);

  private final FakeWorld world = new FakeWorld(1);
  private final FailedAddresses failed = new FailedAddresses();
  private final List<InetSocketAddress> probed = new ArrayList<>();
  private final Set<InetSocketAddress> answering = new HashSet<>();
  private Guard guard = world.guard("timeout: {connect: 1m}");
  private Habit habit = Habit.MOVES_ON;
  private long nanosLeft = 2000 * MS;
  private boolean direct = true;
  private boolean triesEveryAddress;
  private Probes probes = this;
  private int cuts;

  @Test
  void aSilentAddressIsLeftAfterItsShareIfAnotherAnswers() {
    answering.add(on80(B));
    Dialer dialer = lookUp(A, B);
    dial(dialer, A);

    world.run(1000);
    assertThat(probed).isEmpty();
    world.run(1);
    assertThat(cuts).isOne();
    assertThat(dialer.takeAnotherGo()).isTrue();
    assertThat(dialer.timeout()).isNull();
    assertThat(order(A, B)).containsExactly(B, A);
  }

  @Test
  void aSlowAddressKeepsAllTheTimeWhileNoOtherAnswers() {
    Dial dial = dial(lookUp(A, B), A);

    world.run(2500);
    dial.connected();
    world.run(5000);
    assertThat(probed).containsExactly(on80(B), on80(B));
    assertThat(cuts).isZero();
    assertThat(order(A, B)).containsExactly(A, B);
  }

  @Test
  void aRedirectToOneOfTheAddressesByAnotherNameHasNoAlternative() throws Exception {
    answering.add(on80(C));
    Dialer dialer = lookUp(A, B, C);
    dial(dialer, A).connected();
    InetAddress node = InetAddress.getByAddress("node", B.getAddress());
    dialer.order(new InetAddress[] {node});
    dial(dialer, node);

    world.run(5000);
    assertThat(cuts).isZero();
  }

  @Test
  void aClientThatMustStayGetsOneAddressAndNoOther() {
    Dialer dialer = lookUp(A, B);
    dial(dialer, A).failed(false);
    assertThat(dialer.takeAnotherGo()).isTrue();
    assertThat(dialer.hasLedTo(A)).isFalse();
    assertThat(dialer.hasLedTo(B)).isTrue();

    InetAddress[] found = {A, B, C};
    dialer.stayAt(null);
    dialer.order(found);
    assertThat(found).startsWith(A);
    dialer.stayAt(C);
    dialer.order(found);
    assertThat(found).startsWith(C);
    dial(dialer, C).failed(false);
    assertThat(dialer.takeAnotherGo()).isFalse();
  }

  @Test
  void theAddressThatAnsweredIsTriedNext() {
    answering.add(on80(C));
    Dialer dialer = lookUp(A, B, C);
    dial(dialer, A);
    world.run(700);

    InetAddress[] again = {A, B, C};
    dialer.order(again);
    assertThat(again).containsExactly(C, B, A);
  }

  @Test
  void nothingIsProbedWithoutAChoiceOrALimitOrPastAProxy() {
    answering.add(on80(B));
    dial(lookUp(A), A);
    habit = Habit.CHOOSES_ITSELF;
    dial(lookUp(A, B), A);
    habit = Habit.MOVES_ON;
    nanosLeft = NONE;
    dial(lookUp(A, B), A);
    world.run(5000);
    nanosLeft = 2000 * MS;
    direct = false;
    dial(lookUp(A, B), A);
    world.run(5000);

    assertThat(probed).isEmpty();
  }

  @Test
  void anAddressIsLeftOnlyOnceAndGetsAnotherGoIfTheOtherFails() {
    answering.add(on80(B));
    Dialer dialer = lookUp(A, B);
    dial(dialer, A);
    world.run(1001);
    assertThat(dialer.takeAnotherGo()).isTrue();
    dial(dialer, B).failed(false);
    assertThat(dialer.takeAnotherGo()).isTrue();
    assertThat(order(A, B)).containsExactly(A, B);

    Dial again = dial(dialer, A);
    world.run(5000);
    again.failed(false);
    assertThat(cuts).isOne();
    assertThat(dialer.takeAnotherGo()).isFalse();
  }

  @Test
  void aRefusalLeadsToTheNextAddressButTheClientsOwnTimeoutDoesNot() {
    Dialer dialer = lookUp(A, B, C);
    dial(dialer, A).failed(false);
    assertThat(dialer.takeAnotherGo()).isTrue();
    dial(dialer, B).failed(true);
    assertThat(dialer.takeAnotherGo()).isFalse();
  }

  @Test
  void aClientOfFirstAddressesTriesEachAndThenFailsAsItFirstDid() {
    Dialer dialer = lookUp(A, B);
    List<InetAddress> tried = new ArrayList<>();
    Action connect =
        () -> {
          InetAddress[] found = {A, B};
          dialer.order(found);
          tried.add(found[0]);
          dial(dialer, found[0]).failed(false);
          throw new ConnectException(found[0].getHostAddress());
        };

    assertThatThrownBy(() -> dialer.tryEachAddress(connect)).hasMessage("10.0.0.1");
    assertThat(tried).containsExactly(A, B);
  }

  @Test
  void aFailedAddressGoesLastForAWhileAndThenGetsLittlePatience() {
    dial(lookUp(A, B), A).failed(false);
    world.advance(29_999);
    assertThat(order(A, B)).containsExactly(B, A);
    world.advance(1);
    assertThat(order(A, B)).containsExactly(A, B);

    nanosLeft = NONE;
    answering.add(on80(B));
    dial(lookUp(A, B), A);
    world.run(251);
    assertThat(cuts).isOne();
  }

  @Test
  void anAddressThatIsFirstByOurDoingCostsNoCallThatTheOldFirstWouldServe() {
    dial(lookUp(A, B), A).failed(false);
    answering.add(on80(A));
    nanosLeft = NONE;

    lookUp(A, B).dial(on80(B), 200 * MS, this);
    world.run(101);
    assertThat(cuts).isOne();
    assertThat(order(A, B)).containsExactly(A, B);
  }

  @Test
  void aClientThatGivesUpIsNeverCutAndGetsOnlyAnAddressThatHasAnswered() {
    habit = Habit.GIVES_UP;
    dial(lookUp(A, B), A).failed(false);
    assertThat(order(A, B)).containsExactly(A, B);

    answering.add(on80(B));
    dial(lookUp(A, B), A);
    world.run(1001);
    assertThat(cuts).isZero();
    assertThat(order(A, B)).containsExactly(B, A);
  }

  @Test
  void theEndOfTheAttemptEndsTheProbesAndPutsTheAddressLast() {
    Dialer dialer = lookUp(A, B);
    dial(dialer, A);
    dialer.stop();
    world.run(5000);

    assertThat(probed).isEmpty();
    assertThat(dialer.takeAnotherGo()).isFalse();
    assertThat(order(A, B)).containsExactly(B, A);
  }

  @Test
  void theOtherHostsOfAUrlAreProbedButNotForAConnectToAnyOtherHost() {
    useHosts("10.0.0.1:80,standby:81");
    dial(lookUp(C), C);
    dial(lookUp(A), A);
    world.run(1501);

    assertThat(probed).containsExactly(InetSocketAddress.createUnresolved("standby", 81));
  }

  @Test
  void aConnectTimeoutIsReportedOnceAndForgottenOnlyWhenAnAddressAccepts() {
    Dialer dialer = lookUp(A, B, C);
    Dial first = dial(dialer, A);

    assertThat(first.timedOut()).isSameAs(dialer.timeout());
    assertThat(first.timedOut()).isNull();
    assertThat(world.problems)
        .containsExactly(
            "timeout: policy 'p' for host:80: the connect limit of 1m ran out (phase: connect)");
    dial(dialer, B).failed(false);
    assertThat(dialer.timeout()).isNotNull();
    dial(dialer, C).connected();
    assertThat(dialer.timeout()).isNull();
  }

  @Test
  void aFailureCountsOnlyForItsDestination() {
    dial(lookUp(A, B), A).failed(false);
    guard = world.guard(guard.policy, Destination.http("host", 81));

    assertThat(order(A, B)).containsExactly(A, B);
  }

  @Test
  void onlySoManyFailuresAreKept() {
    for (int i = 1; i <= FailedAddresses.MOST + 1; i++) {
      world.skip(1);
      failed.add(guard.destination, on80(address(i)), world.now());
    }

    assertThat(order(A, B, C)).containsExactly(A, B, C);
    assertThat(order(B, A)).containsExactly(A, B);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"127.0.0.1", "0.0.0.0", "169.254.0.1", "10.0.0.1", "100.64.0.1", "::1", "fd00::1"})
  void aClientOfFirstAddressesIsNeverLedToAnotherKindOfNetwork(String literal) throws Exception {
    InetAddress first = InetAddress.getByName("203.0.113.1");
    InetAddress inner = InetAddress.getByName(literal);
    InetAddress alike = InetAddress.getByName("2001:db8::1");
    Dialer dialer = lookUp(first, inner);
    Dial dial = dial(dialer, first);
    world.run(5000);
    dial.failed(false);

    assertThat(probed).isEmpty();
    assertThat(dialer.takeAnotherGo()).isFalse();
    assertThat(order(first, inner, alike)).containsExactly(alike, inner, first);
    triesEveryAddress = true;
    assertThat(order(first, inner, alike)).containsExactly(inner, alike, first);
  }

  @Test
  void theSecondGoIsForTheAddressThatWouldHaveBeenFirst() {
    dial(lookUp(A, B, C), A).failed(false);
    Dialer dialer = lookUp(A, B, C);
    dial(dialer, B).failed(false);

    InetAddress[] again = {A, B, C};
    dialer.order(again);
    assertThat(again).startsWith(A);
  }

  @Test
  void aPrimaryThatHasRestartedLosesNoLoginToOneLostSyn() {
    useHosts("10.0.0.1:80,standby:81");
    dial(lookUp(A), A).failed(false);
    dial(lookUp(A), A);
    world.run(1400);

    assertThat(probed).isEmpty();
  }

  @Test
  void aPrimaryThatWasSilentStillGetsItsShareAndNoMore() {
    useHosts("10.0.0.1:80,standby:81");
    answering.add(InetSocketAddress.createUnresolved("standby", 81));
    Dialer overdue = lookUp(A);
    dial(overdue, A);
    overdue.stop();
    dial(lookUp(A), A);

    world.run(1000);
    assertThat(cuts).isZero();
    world.run(1);
    assertThat(cuts).isOne();
  }

  @Test
  void aDatabaseThatAcceptedAProbeGetsNoOtherUntilALoginSucceedsOrAConnectFails() {
    probes = new SparingProbes(this);
    useHosts("10.0.0.1:80,10.0.0.2:80");
    answering.add(InetSocketAddress.createUnresolved("10.0.0.2", 80));

    dial(leavePrimary(), B).connected();
    Dialer second = leavePrimary();
    assertThat(probed).hasSize(1);
    dial(second, B).connected();
    second.loggedIn();
    dial(leavePrimary(), B).failed(false);
    assertThat(probed).hasSize(2);
    leavePrimary();
    assertThat(probed).hasSize(3);
    assertThat(cuts).isEqualTo(4);
  }

  @Test
  void aDatabasesProbeCountsAlsoIfNobodyWaitedForItButNotIfItFailed() {
    List<CompletableFuture<String>> sent = new ArrayList<>();
    Probes sparing =
        new SparingProbes(
            address -> {
              sent.add(new CompletableFuture<>());
              return sent.get(sent.size() - 1);
            });

    assertThat(sparing.ask(on80(B))).isNotDone();
    sent.get(0).completeExceptionally(new ConnectException());
    sparing.ask(on80(B)).cancel(false);
    sent.get(1).complete("accepted");
    assertThat(sparing.ask(on80(B))).isCompleted();
    assertThat(sent).hasSize(2);
  }

  @Test
  void nothingIsRunAgainOnceALoginHasSucceeded() {
    Dialer dialer = lookUp(A, B, C);
    dial(dialer, A).failed(false);
    dial(dialer, B).connected();
    dialer.loggedIn();

    assertThat(dialer.takeAnotherGo()).isFalse();
  }

  @Test
  void anObservedPolicyHasNoDialer() {
    assertThat(Dialer.under(world.guard("mode: observe, timeout: {connect: 1s}"), this)).isNull();
  }

  @Override
  public Requester requester() {
    return Requester.THIS_THREAD;
  }

  @Override
  public long nanosToTimeout() {
    return nanosLeft;
  }

  @Override
  public Habit habit() {
    return habit;
  }

  @Override
  public boolean triesEveryAddress() {
    return triesEveryAddress;
  }

  @Override
  public void cut(ConnectException reason) {
    cuts++;
  }

  @Override
  public boolean isDirect() {
    return direct;
  }

  @Override
  public CompletableFuture<?> ask(InetSocketAddress address) {
    probed.add(address);
    return answering.contains(address)
        ? CompletableFuture.completedFuture(address)
        : new CompletableFuture<>();
  }

  private Dialer leavePrimary() {
    Dialer dialer = lookUp(A);
    dial(dialer, A);
    world.run(1501);
    return dialer;
  }

  private void useHosts(String hosts) {
    Destination url = Destination.jdbc("jdbc:mariadb://" + hosts + "/orders");
    guard = world.guard(guard.policy, url);
  }

  private Dialer lookUp(InetAddress... found) {
    Dialer dialer = new Dialer(guard, this, failed, probes);
    dialer.order(found);
    return dialer;
  }

  private InetAddress[] order(InetAddress... found) {
    lookUp(found);
    return found;
  }

  private Dial dial(Dialer dialer, InetAddress address) {
    return dialer.dial(on80(address), NONE, this);
  }

  private static InetSocketAddress on80(InetAddress address) {
    return new InetSocketAddress(address, 80);
  }

  private static InetAddress address(int number) {
    try {
      return InetAddress.getByAddress(new byte[] {10, 0, (byte) (number >> 8), (byte) number});
    } catch (UnknownHostException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
