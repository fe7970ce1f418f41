package io.seawall.client.redis.lettuce;

import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.protocol.CommandWrapper;
import io.lettuce.core.protocol.DemandAware;
import io.lettuce.core.protocol.RedisCommand;
import io.netty.buffer.ByteBuf;
import io.seawall.client.Causes;
import io.seawall.client.redis.Verb;
import io.seawall.guard.Guard;
import io.seawall.guard.Outcome;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What Lettuce is given in the place of the application's command, so that we hear of its reply.
 * Once we have failed it, it is done, and Lettuce neither sends it nor sends it again. It keeps its
 * place in the connection's order, so its late reply goes to no other command.
 */
class Tracked<K, V, T> extends CommandWrapper<K, V, T> {
  private enum State {
    LIVE,
    /** Ended by its reply, by Lettuce or by the application. */
    OVER,
    FAILED_BY_US
  }

  final Link link;
  final Verb verb;
  final @Nullable Guard guard;

  /** For an EXEC or a DISCARD, the commands that get their results from it. */
  volatile List<Tracked<?, ?, ?>> transaction = Collections.emptyList();

  volatile boolean isInBatch;

  private final AtomicReference<State> state = new AtomicReference<>(State.LIVE);
  private final AtomicBoolean blocks = new AtomicBoolean();
  private volatile @Nullable CommandCall call;
  private volatile boolean sent;

  private Tracked(RedisCommand<K, V, T> command, Link link, Verb verb, @Nullable Guard guard) {
    super(command);
    this.link = link;
    this.verb = verb;
    this.guard = guard;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Only the news is wanted.
  static <K, V, T> Tracked<K, V, T> of(
      RedisCommand<K, V, T> command, Link link, Verb verb, @Nullable Guard guard) {
    Tracked<K, V, T> tracked =
        command instanceof DemandAware.Sink
            ? new Reactive<>(command, link, verb, guard)
            : new Tracked<>(command, link, verb, guard);
    // Lettuce's own timeouts and the application's cancel act below us.
    CompletableFuture<?> future = Internals.futureOf(command);
    if (future != null) {
      future.whenComplete(
          (result, failure) -> {
            if (failure != null) {
              tracked.ended(failure);
            }
          });
    }
    return tracked;
  }

  void runsUnder(CommandCall timing) {
    call = timing;
  }

  /** Until its reply has come, those behind it wait for no fault of the server's. */
  void startBlocking() {
    if (blocks.compareAndSet(false, true)) {
      link.blockers.incrementAndGet();
    }
  }

  boolean blocks() {
    return blocks.get();
  }

  boolean isLive() {
    return state.get() == State.LIVE;
  }

  boolean isEnforced() {
    return guard != null && guard.enforces();
  }

  /** Whether it may have been given to Lettuce, as a rejected one never is. */
  boolean wasWritten() {
    CommandCall timing = call;
    return timing == null || timing.isAdmitted();
  }

  long nanosCutShort() {
    CommandCall timing = call;
    return timing == null ? 0 : timing.nanosCutShort();
  }

  boolean wasSent() {
    return sent;
  }

  /** Returns whether we were first, and must then {@link #deliver} a failure. */
  boolean claim() {
    return state.compareAndSet(State.LIVE, State.FAILED_BY_US);
  }

  /**
   * Keeps Lettuce from sending it again. A cluster would do so even after its own timeout or the
   * application's cancel.
   */
  void withdraw() {
    state.compareAndSet(State.OVER, State.FAILED_BY_US);
  }

  /** This runs the application's callbacks. */
  void deliver(Throwable failure) {
    finish(Outcome.IGNORED);
    for (Tracked<?, ?, ?> queued : transaction) {
      if (!queued.command.isDone()) {
        queued.command.completeExceptionally(failure);
      }
    }
    super.completeExceptionally(failure);
  }

  /** Lettuce or the application has ended it without a reply. */
  void ended(Throwable failure) {
    if (state.compareAndSet(State.LIVE, State.OVER)) {
      boolean timedOut =
          failure instanceof RedisCommandTimeoutException
              || (failure instanceof CancellationException
                  && Causes.aroseIn(failure, "awaitOrCancel"));
      boolean lost =
          failure instanceof IOException
              || failure instanceof RedisConnectionException
              || (!(failure instanceof CancellationException) && link.isDown());
      CommandCall timing = call;
      boolean excused = timing == null || timing.isBehindABlocker();
      finish(lost || (timedOut && !excused) ? Outcome.FAILURE : Outcome.IGNORED);
      link.lostByOthers(this, timedOut && !excused);
    }
  }

  /** Lettuce holds it no longer. */
  void gone() {
    if (state.compareAndSet(State.LIVE, State.OVER)) {
      finish(Outcome.IGNORED);
    }
    if (blocks.get() && blocks.compareAndSet(true, false)) {
      link.blockers.decrementAndGet();
      link.batch.advance();
    }
  }

  @Override
  public void encode(ByteBuf buffer) {
    sent = true;
    super.encode(buffer);
  }

  @Override
  public void complete() {
    link.replacement.heard();
    if (state.compareAndSet(State.LIVE, State.OVER)) {
      finish(Outcome.SUCCESS);
    }
    gone();
    if (state.get() != State.FAILED_BY_US) {
      super.complete();
    }
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    ended(failure);
    gone();
    return state.get() != State.FAILED_BY_US && super.completeExceptionally(failure);
  }

  @Override
  public void cancel() {
    gone();
    if (state.get() != State.FAILED_BY_US) {
      super.cancel();
    }
  }

  /** Lettuce asks before it sends or keeps a command, and drops one that is done with no word. */
  @Override
  public boolean isDone() {
    boolean done = state.get() == State.FAILED_BY_US || super.isDone();
    if (done) {
      gone();
    }
    return done;
  }

  /** When a cluster's node closes, Lettuce 5 hands all but the cancelled to another. */
  @Override
  public boolean isCancelled() {
    return state.get() == State.FAILED_BY_US || super.isCancelled();
  }

  private void finish(Outcome outcome) {
    CommandCall timing = call;
    if (timing != null) {
      timing.finish(outcome);
    }
    if (isInBatch) {
      link.batch.advance();
    }
  }

  /** Lettuce stops reading the connection while a subscriber wants no more of a long reply. */
  private static final class Reactive<K, V, T> extends Tracked<K, V, T>
      implements DemandAware.Sink {
    private final DemandAware.Sink sink;

    Reactive(RedisCommand<K, V, T> command, Link link, Verb verb, @Nullable Guard guard) {
      super(command, link, verb, guard);
      sink = (DemandAware.Sink) command;
    }

    @Override
    public boolean hasDemand() {
      if (!blocks() && !sink.hasDemand()) {
        startBlocking();
        super.finish(Outcome.SUCCESS);
      }
      // Asked last: Lettuce misses for good any demand that comes before it acts on the answer.
      return sink.hasDemand();
    }

    @Override
    public void setSource(DemandAware.Source source) {
      sink.setSource(source);
    }

    @Override
    public void removeSource() {
      sink.removeSource();
    }
  }
}
