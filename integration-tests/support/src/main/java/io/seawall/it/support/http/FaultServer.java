package io.seawall.it.support.http;

import io.seawall.it.support.Eventually;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/** A loopback HTTP server that follows a script and records what it saw. */
public final class FaultServer implements AutoCloseable {
  private final Wire wire;
  private final Socket reservation = new Socket();
  private final ServerSocket listener = new ServerSocket();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Connection> connections = new ConcurrentLinkedQueue<>();
  private final Queue<Exchange> requests = new ConcurrentLinkedQueue<>();
  private final Deque<Reply> script = new ArrayDeque<>(List.of(Reply.OK));
  private FullBacklog backlog;
  private volatile boolean handshakes = true;
  private volatile boolean blocksSocket;
  volatile int mostStreams = Integer.MAX_VALUE;
  volatile boolean offersWebSockets;
  private volatile CountDownLatch uploads = new CountDownLatch(0);

  private FaultServer(Wire wire) throws IOException {
    this.wire = wire;
    // Fixed, so that the kernel does not take in a whole upload that nobody reads.
    listener.setReceiveBufferSize(128 * 1024);
    reservation.setReuseAddress(true);
    reservation.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  /** Starts a plain HTTP/1.1 server with this {@link #script}. */
  public static FaultServer start(Reply... replies) throws IOException {
    return start(Wire.HTTP1, replies);
  }

  public static FaultServer start(Wire wire, Reply... replies) throws IOException {
    FaultServer server = new FaultServer(wire);
    server.heal();
    return replies.length == 0 ? server : server.script(replies);
  }

  /** Starts a server to which connects hang until it is healed. */
  public static FaultServer unreachable(Wire wire) throws IOException {
    FaultServer server = new FaultServer(wire);
    server.listener.bind(server.reservation.getLocalSocketAddress(), 1);
    server.backlog = new FullBacklog(server.listener);
    return server;
  }

  /** Starts a server that refuses connects until it is healed. */
  public static FaultServer refusing(Wire wire) throws IOException {
    return new FaultServer(wire);
  }

  /** The next requests get these replies in turn, and all after them get the last. */
  public synchronized FaultServer script(Reply... replies) {
    script.clear();
    script.addAll(List.of(replies));
    return this;
  }

  /** New connections are accepted and never spoken to. */
  public void ignoreHandshakes() {
    handshakes = false;
  }

  /** New HTTP/2 connections announce that they carry only so many requests at once. */
  public void limitStreams(int most) {
    mostStreams = most;
  }

  /** New HTTP/2 connections announce that a stream may become a WebSocket. */
  public void offerWebSockets() {
    offersWebSockets = true;
  }

  /** Request bodies stay unread: in the socket, or on HTTP/2 behind the stream's window. */
  public void ignoreUploads() {
    uploads = new CountDownLatch(1);
  }

  /**
   * Like {@link #ignoreUploads}, but HTTP/2 too stops reading the socket, with its windows open.
   */
  public void blockUploads() {
    blocksSocket = true;
    ignoreUploads();
  }

  /** A close waits in the socket behind unread bytes, so the server sees it only after this. */
  public void readUploads() {
    uploads.countDown();
  }

  /** The connections that are open stay so, and never send again. New ones work. */
  public void silenceOpenConnections() {
    connections.forEach(Connection::goDead);
  }

  /** Ends every fault, except that silenced connections stay dead. */
  public void heal() throws IOException {
    script(Reply.OK);
    handshakes = true;
    readUploads();
    if (backlog != null) {
      backlog.drain();
      backlog = null;
      spawn(this::accept);
    } else if (!listener.isBound()) {
      listener.bind(reservation.getLocalSocketAddress(), 512);
      spawn(this::accept);
    }
  }

  public Wire wire() {
    return wire;
  }

  public int port() {
    return reservation.getLocalPort();
  }

  public String url(String path) {
    return url("127.0.0.1", path);
  }

  public String url(String host, String path) {
    return (wire.tls() ? "https://" : "http://") + host + ":" + port() + path;
  }

  /** Every request whose head has arrived, in order. */
  public List<Exchange> requests() {
    return List.copyOf(requests);
  }

  public List<Connection> connections() {
    return List.copyOf(connections);
  }

  /** Whether no client is connecting, shaking hands or waiting for an answer. */
  public boolean isIdle() {
    return backlog != null
        ? !backlog.hasWaitingClient()
        : connections.stream().noneMatch(Connection::isBusy);
  }

  /** Waits until this many requests have arrived. */
  public void awaitRequests(int count) {
    Eventually.holds("the server has seen " + count, () -> requests().size() >= count);
  }

  public void awaitIdle() {
    Eventually.holds("the client has left the server", this::isIdle);
  }

  @Override
  public void close() throws IOException {
    if (backlog != null) {
      backlog.close();
    }
    listener.close();
    reservation.close();
    threads.shutdownNow();
    connections.forEach(Connection::close);
  }

  private void accept() throws IOException {
    while (true) {
      Connection connection = new Connection(this, listener.accept(), handshakes);
      connections.add(connection);
      spawn(connection::run);
    }
  }

  void record(Exchange exchange) {
    requests.add(exchange);
  }

  synchronized void answer(Exchange exchange) {
    Reply reply = script.size() > 1 ? script.remove() : script.element();
    spawn(() -> reply.then(Exchange::end).serve(exchange));
  }

  boolean blocksSocket() {
    return blocksSocket && !readsUploads();
  }

  boolean readsUploads() {
    return uploads.getCount() == 0;
  }

  void awaitUploadsRead() throws InterruptedException {
    uploads.await();
  }

  private void spawn(Task task) {
    try {
      threads.execute(task::runUntilClosed);
    } catch (RejectedExecutionException closed) {
      connections.forEach(Connection::close);
    }
  }

  private interface Task {
    void run() throws IOException, InterruptedException;

    default void runUntilClosed() {
      try {
        run();
      } catch (IOException | InterruptedException expected) {
        // One side has closed, and the connection's own thread records that.
      }
    }
  }
}
