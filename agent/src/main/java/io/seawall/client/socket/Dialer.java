package io.seawall.client.socket;

import static io.seawall.policy.settings.TimeoutSettings.NONE;
import static java.util.Collections.singletonList;

import io.seawall.call.ThreadContext;
import io.seawall.guard.Guard;
import io.seawall.guard.Problem;
import io.seawall.instrument.hook.Action;
import io.seawall.policy.destination.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's way to a connection: the addresses that it has found and tried, and the look-ups
 * and {@link Dial}s that it waits for. The hooks in the JDK act only on a thread that has one.
 */
public final class Dialer {
  private static final FailedAddresses FAILED = new FailedAddresses();

  /** The attempt. */
  public interface Owner {
    /** How long until a timeout ends it, or {@code NONE}. */
    long nanosToTimeout();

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
  private final FailedAddresses failed;
  private final @Nullable Probes probes;

  /** Those of the latest name that had several. */
  private List<InetAddress> addresses = Collections.emptyList();

  private final List<InetSocketAddress> tried = new ArrayList<>(0);
  private final List<CompletableFuture<?>> waits = new ArrayList<>(0);

  /** The one of those that the resolver had put first. */
  private @Nullable InetAddress resolversFirst;

  private boolean staysPut;
  private @Nullable InetAddress staysAt;

  /** The one that answered a probe. */
  private @Nullable InetAddress answering;

  private @Nullable InetSocketAddress latestChosen;
  private boolean lostOne;
  private volatile boolean leftOne;
  private volatile boolean used;
  private volatile boolean stopped;
  private volatile @Nullable Problem timeout;

  /** The look-ups that it has waited for in vain. */
  private final List<Object> overdue = new ArrayList<>(0);

  private @Nullable Problem lookUpTimeout;

  Dialer(Guard guard, Owner owner, FailedAddresses failed, @Nullable Probes probes) {
    this.guard = guard;
    this.owner = owner;
    this.failed = failed;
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

  /** The longest wait for one address or one name, or {@code NONE}. */
  public long limitNanos() {
    return guard.policy.timeout.connectNanos;
  }

  /** Whether it has looked up a name or begun a connect. */
  public boolean wasUsed() {
    return used;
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
      if (isSharedWithAnotherName(to)) {
        addresses = Collections.emptyList();
      }
      oneOfSeveral =
          !to.isUnresolved() && (addresses.contains(to.getAddress()) || isOneOfSeveralHosts(to));
      isNew = oneOfSeveral && !tried.contains(to);
      if (isNew) {
        tried.add(to);
      }
      // Each address is left only once, so a slow one that is all there is gets its time.
      others = isNew ? untriedBeside(to) : Collections.emptyList();
      inDoubt = !others.isEmpty() && isAnyDoubted(to);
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
    boolean hopeful = lostOne && !stopped && (leftOne || hasUntriedAddress());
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
    return addresses.contains(address) && !address.equals(resolversFirst);
  }

  /**
   * Until {@link #mayMoveOn}, the client gets one address and no other.
   *
   * @param address null for the one that it would get with no agent
   */
  public synchronized void stayAt(@Nullable InetAddress address) {
    staysPut = true;
    staysAt = address;
  }

  public synchronized void mayMoveOn() {
    staysPut = false;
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
    if (found.length < 2 || orderToStay(found)) {
      return;
    }
    owner.foundSeveral();
    // The application may have checked only the first, to keep a user's URL out of its network.
    InetAddress[] usable = owner.triesEveryAddress() ? found.clone() : Network.likeTheFirst(found);
    failed.sort(guard.destination, usable, guard.watchdog.now());
    List<InetAddress> sorted = Arrays.asList(usable);
    synchronized (this) {
      // A client may go on only once, and must then get to the address that it would have had.
      boolean owesFirst = hasTriedAnyOf(sorted) && !hasTriedAnyOf(singletonList(found[0]));
      InetAddress next = answering == null && owesFirst ? found[0] : answering;
      Collections.rotate(sorted.subList(0, sorted.indexOf(next) + 1), 1);
      addresses = sorted;
      resolversFirst = found[0];
    }
    for (int place = 0, taken = 0; place < found.length; place++) {
      if (sorted.contains(found[place])) {
        found[place] = usable[taken++];
      }
    }
  }

  private synchronized boolean orderToStay(InetAddress[] found) {
    if (staysPut) {
      List<InetAddress> all = Arrays.asList(found);
      Collections.swap(all, 0, Math.max(0, all.indexOf(staysAt)));
      addresses = Collections.emptyList();
    }
    return staysPut;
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
    failed.add(guard.destination, address, guard.watchdog.now());
    if (address.getAddress().equals(answering)) {
      answering = null;
    }
  }

  /** That is no reason to doubt a URL's host, which its driver leaves at once by itself. */
  synchronized void refused(InetSocketAddress address) {
    if (addresses.contains(address.getAddress())) {
      goesLast(address);
    } else {
      probes().forget(address);
    }
  }

  synchronized void answered(InetSocketAddress address) {
    if (!address.isUnresolved()) {
      failed.remove(guard.destination, address);
      answering = address.getAddress();
    }
  }

  Probes probes() {
    if (probes != null) {
      return probes;
    }
    return owner.logsIn() ? RealProbes.SPARING : RealProbes.INSTANCE;
  }

  private List<InetSocketAddress> untriedBeside(InetSocketAddress to) {
    List<InetSocketAddress> others = new ArrayList<>();
    if (addresses.contains(to.getAddress())) {
      for (InetAddress address : addresses) {
        others.add(new InetSocketAddress(address, to.getPort()));
      }
      others.removeAll(tried);
    }
    if (isOneOfSeveralHosts(to)) {
      List<Address> hosts = new ArrayList<>(guard.destination.addresses);
      for (InetSocketAddress done : tried) {
        hosts.remove(hostOf(done));
      }
      for (Address host : hosts) {
        if (host.port != Address.UNKNOWN_PORT) {
          others.add(InetSocketAddress.createUnresolved(host.host, host.port));
        }
      }
    }
    return others;
  }

  /** As after a redirect from a cluster's name to one of its nodes, which has no alternatives. */
  private boolean isSharedWithAnotherName(InetSocketAddress to) {
    int place = addresses.indexOf(to.getAddress());
    return place >= 0
        && !new InetSocketAddress(addresses.get(place), 0)
            .getHostString()
            .equalsIgnoreCase(to.getHostString());
  }

  private boolean hasTriedAnyOf(List<InetAddress> some) {
    for (InetSocketAddress done : tried) {
      if (some.contains(done.getAddress())) {
        return true;
      }
    }
    return false;
  }

  private boolean hasUntriedAddress() {
    List<InetAddress> untried = new ArrayList<>(addresses);
    for (InetSocketAddress done : tried) {
      untried.remove(done.getAddress());
    }
    return !untried.isEmpty();
  }

  /** A connect to any other host is for a proxy, say, or a token service. */
  private boolean isOneOfSeveralHosts(InetSocketAddress to) {
    List<Address> hosts = guard.destination.addresses;
    return hosts.size() > 1 && hosts.contains(hostOf(to));
  }

  private boolean isAnyDoubted(InetSocketAddress to) {
    long now = guard.watchdog.now();
    boolean any = failed.isDoubted(guard.destination, to.getAddress(), now);
    if (addresses.contains(to.getAddress())) {
      for (InetAddress address : addresses) {
        any |= failed.isDoubted(guard.destination, address, now);
      }
    }
    return any;
  }

  private static Address hostOf(InetSocketAddress address) {
    return new Address(address.getHostString(), address.getPort());
  }

  /** Loaded only where there is a choice of addresses. */
  private static final class RealProbes {
    static final Probes INSTANCE = new Probes.OverTcp();
    static final Probes SPARING = new SparingProbes(INSTANCE);
  }
}
