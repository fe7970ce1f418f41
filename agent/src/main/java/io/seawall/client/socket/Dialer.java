package io.seawall.client.socket;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.call.ThreadContext;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import io.seawall.guard.Requester;
import io.seawall.guard.TimeoutKind;
import io.seawall.guard.WaitPhase;
import io.seawall.instrument.hook.Action;
import io.seawall.instrument.hook.Invocation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's way to a connection: the look-ups and {@link Dial}s that it waits for, among its
 * {@link Candidates}. The hooks in the JDK act only on a thread that has one.
 */
public final class Dialer {
  private static final FailedAddresses FAILED = new FailedAddresses();

  /** The attempt. */
  public interface Owner {
    /** How long until a timeout ends it, or {@code NONE}. */
    long nanosToTimeout();

    Requester requester();

    /** The connect timeout has ended one of its waits. */
    default void noteTimeout() {}

    /** Asked as it connects to one of several addresses. */
    Habit habit();

    /** A look-up on this thread has found several addresses. */
    default void foundSeveral() {}

    /** Whether the client would go through all of a name's addresses with no agent. */
    default boolean triesEveryAddress() {
      return false;
    }

    /** Whether its server expects a login on each connection. It then calls {@link #loggedIn}. */
    default boolean logsIn() {
      return false;
    }

    /** Whether {@link #tryEachAddress} may go on after this failure. */
    default boolean mayStartOver(Exception failure) {
      return failure instanceof IOException;
    }
  }

  public final Owner owner;
  final Guard guard;
  private final Candidates candidates;
  private final @Nullable Probes probes;

  private final List<CompletableFuture<?>> waits = new ArrayList<>(0);

  private @Nullable InetSocketAddress latestChosen;
  private boolean lostOne;
  private volatile boolean leftOne;
  private volatile boolean used;
  private volatile boolean stopped;
  volatile boolean awaitsALookUp;
  private volatile @Nullable Problem timeout;

  /** The look-ups that it has waited for in vain. */
  private final List<Object> overdue = new ArrayList<>(0);

  private @Nullable Problem lookUpTimeout;

  Dialer(Guard guard, Owner owner, FailedAddresses failed, @Nullable Probes probes) {
    this.guard = guard;
    this.owner = owner;
    candidates = new Candidates(guard, failed);
    this.probes = probes;
  }

  /** Null unless the policy is enforced. */
  public static @Nullable Dialer under(Guard guard, Owner owner) {
    return guard.enforces() ? new Dialer(guard, owner, FAILED, null) : null;
  }

  /** The one for which this thread works. */
  public static @Nullable Dialer of(ThreadContext context) {
    return (Dialer) context.dialer();
  }

  /** Runs the client's method with this dialer, or with none, on its thread. */
  public static @Nullable Object proceedWith(@Nullable Dialer dialer, Invocation invocation)
      throws Throwable {
    Object outer = invocation.context().swapDialer(dialer);
    try {
      return invocation.proceed();
    } finally {
      invocation.context().swapDialer(outer);
    }
  }

  /** The longest wait for one address or one name, or {@code NONE}. */
  public long limitNanos() {
    return guard.policy.timeout.connectNanos;
  }

  /** Whether it has looked up a name or begun a connect. */
  public boolean wasUsed() {
    return used;
  }

  /** The phase of an attempt that has no connection yet. */
  public static WaitPhase phaseOf(@Nullable Dialer dialer) {
    return dialer != null && dialer.awaitsALookUp ? WaitPhase.LOOK_UP : WaitPhase.CONNECT;
  }

  /** Counts and logs that the connect timeout has ended a wait. */
  Problem timedOut(WaitPhase phase) {
    owner.noteTimeout();
    return guard.timedOut(TimeoutKind.CONNECT, phase, owner.requester());
  }

  /** The connect timeout, if that has ended a wait and nothing has connected since. */
  public @Nullable Problem timeout() {
    return timeout;
  }

  /**
   * A connect begins.
   *
   * @param ownNanos the client's own timeout for it, or {@code NONE}
   */
  public Dial dial(InetSocketAddress to, long ownNanos, Dial.Line line) {
    boolean oneOfSeveral;
    boolean isNew;
    boolean inDoubt;
    List<InetSocketAddress> others;
    synchronized (this) {
      oneOfSeveral = candidates.offerChoiceFor(to);
      isNew = oneOfSeveral && candidates.markTried(to);
      // Each address is left only once, so a slow one that is all there is gets its time.
      others = isNew ? candidates.untriedBeside(to) : Collections.emptyList();
      inDoubt = !others.isEmpty() && candidates.isAnyDoubted(to);
    }
    Dial dial = new Dial(this, to, line, oneOfSeveral ? owner.habit() : null, isNew, others);
    if (await(dial.stopSwitch) && !others.isEmpty()) {
      long left = owner.nanosToTimeout();
      // The hosts of a URL come last, and have yet to be looked up.
      dial.probeAfter(
          others.get(others.size() - 1).isUnresolved()
              ? Dial.patienceWithHost(left, others.size(), inDoubt)
              : Dial.patience(left, others.size(), inDoubt, ownNanos));
    }
    return dial;
  }

  /**
   * Runs a step that takes the first address of a new look-up, until it succeeds or no address is
   * left. It then fails as it first did, which is what the application would have seen.
   */
  public @Nullable Object tryEachAddress(Action connect) throws Throwable {
    Exception first = null;
    while (true) {
      try {
        return connect.proceed();
      } catch (Exception failure) {
        if (!owner.mayStartOver(failure)) {
          throw failure;
        }
        first = first == null || leftOne ? failure : first;
        if (!takeAnotherGo()) {
          throw first;
        }
      }
    }
  }

  /**
   * Whether a client that has failed to connect may fare better if it starts over: with an address
   * that it has not tried, or with the one that it was made to leave. Each yes takes another failed
   * address, so a loop on this ends.
   */
  synchronized boolean takeAnotherGo() {
    boolean hopeful = lostOne && !stopped && (leftOne || candidates.hasUntriedAddress());
    lostOne = false;
    return hopeful && !Thread.currentThread().isInterrupted();
  }

  /** Nothing is run again after this, since a data source around the login may go on to write. */
  public synchronized void loggedIn() {
    lostOne = false;
    if (latestChosen != null) {
      probes().forget(latestChosen);
    }
  }

  /** Whether a client that takes a name's first address has got to this one by our doing. */
  public synchronized boolean hasLedTo(InetAddress address) {
    return candidates.isAlternative(address);
  }

  /**
   * Until {@link #mayMoveOn}, the client gets one address and no other.
   *
   * @param address null for the one that it would get with no agent
   */
  public synchronized void stayAt(@Nullable InetAddress address) {
    candidates.stayAt(address);
  }

  public synchronized void mayMoveOn() {
    candidates.mayMoveOn();
  }

  /** The attempt is over. This frees those who wait for a look-up, and ends the probes. */
  public void stop() {
    List<CompletableFuture<?>> ending;
    synchronized (this) {
      stopped = true;
      ending = new ArrayList<>(waits);
    }
    for (CompletableFuture<?> wait : ending) {
      wait.cancel(false);
    }
  }

  /** Puts the result of a look-up into the order in which to try it. */
  void order(InetAddress[] found) {
    synchronized (this) {
      if (found.length < 2 || candidates.orderToStay(found)) {
        return;
      }
    }
    owner.foundSeveral();
    // The application may have checked only the first, to keep a user's URL out of its network.
    InetAddress[] usable = owner.triesEveryAddress() ? found.clone() : Network.likeTheFirst(found);
    synchronized (this) {
      candidates.order(found, usable);
    }
  }

  boolean isStopped() {
    return stopped;
  }

  /** Whether any timeout could end a wait. */
  boolean isTimed() {
    return limitNanos() != NONE || owner.nanosToTimeout() != NONE;
  }

  /** Has {@link #stop} cancel it. Returns false, and cancels it now, if that has been called. */
  boolean await(CompletableFuture<?> wait) {
    used = true;
    synchronized (this) {
      if (!stopped) {
        waits.add(wait);
        return true;
      }
    }
    wait.cancel(false);
    return false;
  }

  /** {@code ranOut} is null unless the connect timeout has ended the wait. */
  @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
  synchronized void ended(CompletableFuture<?> wait, @Nullable Problem ranOut) {
    waits.remove(wait);
    if (ranOut != null) {
      timeout = ranOut;
    }
  }

  /** {@code chosen} is null unless it was one of several. */
  synchronized void connected(@Nullable InetSocketAddress chosen) {
    timeout = null;
    latestChosen = chosen;
  }

  synchronized void waitedInVain(Object lookUp, Problem ranOut) {
    overdue.add(lookUp);
    lookUpTimeout = ranOut;
  }

  /** Ends this look-up with its earlier timeout, if it has had one. Returns that. */
  synchronized @Nullable Problem timeOutAgain(Object lookUp) {
    if (!overdue.contains(lookUp)) {
      return null;
    }
    timeout = lookUpTimeout;
    return timeout;
  }

  /** A first connect to an address has ended, other than by the client's own timeout. */
  synchronized void lost(boolean wasLeft) {
    lostOne = true;
    if (wasLeft) {
      leftOne = true;
    }
  }

  synchronized void goesLast(InetSocketAddress address) {
    probes().forget(address);
    candidates.goesLast(address);
  }

  /** That is no reason to doubt a URL's host, which its driver leaves at once by itself. */
  synchronized void refused(InetSocketAddress address) {
    if (candidates.isOfTheName(address)) {
      goesLast(address);
    } else {
      probes().forget(address);
    }
  }

  synchronized void answered(InetSocketAddress address) {
    if (!address.isUnresolved()) {
      candidates.answered(address);
    }
  }

  Probes probes() {
    if (probes != null) {
      return probes;
    }
    return owner.logsIn() ? RealProbes.SPARING : RealProbes.INSTANCE;
  }

  /** Loaded only where there is a choice of addresses. */
  private static final class RealProbes {
    static final Probes INSTANCE = new Probes.OverTcp();
    static final Probes SPARING = new SparingProbes(INSTANCE);
  }
}
