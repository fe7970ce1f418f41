package io.seawall.client.tcp;

import static io.seawall.policy.settings.TimeoutSettings.NONE;

import io.seawall.client.WeakIdentityMap;
import io.seawall.client.socket.Transports;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import io.seawall.guard.Problem;
import io.seawall.guard.route.Route;
import io.seawall.guard.route.Routes;
import java.io.Closeable;
import java.lang.ref.WeakReference;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What is known of an outgoing socket that no other adapter owns. It does not refer to that. */
final class Connection {
  /** It lacks accepted sockets, other adapters', and those that were connected unseen. */
  static final WeakIdentityMap<Object, Connection> BY_CARRIER = new WeakIdentityMap<>();

  final Conversation conversation = new Conversation(Thread.currentThread().getId());

  /** Whether another hook times its requests, as for JNDI's LDAP. */
  final boolean isTimedElsewhere;

  /** Keeps the slices of one write together, so a write that is not timed takes it too. */
  final ReentrantLock writing = new ReentrantLock();

  /** Until then, reads and writes are those of a SOCKS proxy's greeting. */
  volatile boolean isConnected;

  volatile boolean isInHandshake;

  /** Whether a timeout has closed it. */
  volatile boolean isCut;

  /** Set once a failure that is not our timeout has been counted. A socket fails only once. */
  final AtomicBoolean hasFailed = new AtomicBoolean();

  volatile @Nullable Opening opening;

  /** Of the wait that is overdue now. Waits nest, and only the first to run out counts. */
  @Nullable Problem timeout;

  private final Routes routes;
  private final Route route;
  private volatile @Nullable Limits limits;
  private volatile int revision;
  private volatile @Nullable WeakReference<Socket> tls;

  Connection(Routes routes, Route route, boolean isTimedElsewhere) {
    this.routes = routes;
    this.route = route;
    this.isTimedElsewhere = isTimedElsewhere;
  }

  void beginTls(Socket layer) {
    tls = new WeakReference<>(layer);
  }

  /**
   * Its conversation is then followed above TLS, where a session ticket is no answer. A client may
   * close that and go on without, as FTP's does after CCC.
   */
  boolean carriesTls() {
    WeakReference<Socket> begun = tls;
    Socket layer = begun == null ? null : begun.get();
    return layer != null && !layer.isClosed();
  }

  /** Null if it is to be left alone. */
  @Nullable Limits limits() {
    return revision == routes.revision() ? limits : match();
  }

  /** Finds the policy anew, since the next request may come from another class. */
  @Nullable Limits match() {
    int current = routes.revision();
    Guard guard = route.guard("", "", null);
    Limits found = limits;
    if ((found == null ? null : found.guard) != guard) {
      found = guard == null ? null : new Limits(guard);
      limits = found;
    }
    if (revision != current) {
      revision = current;
    }
    return found;
  }

  /**
   * Closes it at a timeout. A reset keeps an abandoned request from arriving late. But a shared
   * socket, or one whose write is blocked, may hold messages that the application takes for sent.
   */
  void cut(Closeable carrier) {
    boolean isFirst = !isCut;
    isCut = true;
    if (!conversation.isShared() && !(writing.isLocked() && conversation.hasWrittenTwice())) {
      Transports.cut(carrier);
      return;
    }
    if (isFirst && carriesTls() && !conversation.isBeingRead()) {
      // A client that only writes has never read its session ticket.
      Transports.discardReceived(carrier);
    }
    Transports.closeInOrder(carrier);
  }

  /** Whether the read that is under way will show, in time, if the server is sound. */
  boolean awaitsAVerdict() {
    Limits known = limits;
    boolean anyReadIsTimed = isTimedElsewhere || (known != null && known.idleNanos != NONE);
    return anyReadIsTimed ? conversation.isBeingRead() : conversation.awaitsAnswer();
  }

  /** Gives the breaker its verdict on the connect. Returns false if it has had that. */
  boolean judgeOpening(Outcome outcome, long waitedNanos) {
    Opening pending = opening;
    if (pending == null) {
      return false;
    }
    opening = null;
    pending.end(outcome, waitedNanos);
    return true;
  }
}
