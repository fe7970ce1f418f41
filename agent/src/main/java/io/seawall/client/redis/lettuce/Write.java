package io.seawall.client.redis.lettuce;

import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.protocol.DefaultEndpoint;
import io.lettuce.core.protocol.RedisCommand;
import io.lettuce.core.protocol.TransactionalCommand;
import io.seawall.client.redis.SpringThread;
import io.seawall.client.redis.Verb;
import io.seawall.guard.Deadline;
import io.seawall.guard.Guard;
import io.seawall.guard.Role;
import io.seawall.guard.route.Route;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.Target;
import io.seawall.jvm.Callers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of an endpoint's {@code write}, with one command or several. */
final class Write {
  /** A cluster splits these into one command for each slot. */
  private static final List<String> SPLIT_BY_SLOT =
      Arrays.asList("MGET", "MSET", "MSETNX", "DEL", "UNLINK", "EXISTS", "TOUCH");

  /** The synchronous API, and the clients as Lettuce 5 logs in. */
  private static final List<String> AWAIT_EACH_REPLY =
      Arrays.asList(
          "io.lettuce.core.FutureSyncInvocationHandler",
          "io.lettuce.core.RedisClient",
          "io.lettuce.core.cluster.RedisClusterClient");

  private final Invocation invocation;
  private final DefaultEndpoint endpoint;
  private final Link link;
  private final Internals internals;
  private final @Nullable Guard guard;

  /** Whether any command on this connection may be guarded, so that all must be followed. */
  private final boolean follows;

  /** Of a command that stands alone. */
  private @Nullable CommandCall call;

  private boolean addsToBatch;

  /** Those of a transaction that can no longer be committed. */
  private List<Tracked<?, ?, ?>> voided = Collections.emptyList();

  Write(Invocation invocation, Link link, Internals internals) {
    this.invocation = invocation;
    this.link = link;
    this.internals = internals;
    endpoint = (DefaultEndpoint) invocation.receiver();
    Route route = link.route();
    guard = route == null ? null : route.guard("", "", null);
    follows = guard != null || (route != null && route.dependsOnTheCaller());
  }

  /** Returns the application's own command, which it takes for a future. */
  @Nullable Object one(RedisCommand<?, ?, ?> command) throws Throwable {
    RedisCommand<?, ?, ?> outgoing = prepare(command, false);
    if (outgoing == command && link.outbox.isEmpty()) {
      return invocation.proceed();
    }
    send(outgoing, Collections.singletonList(outgoing));
    return command;
  }

  Object all(Collection<?> commands) throws Throwable {
    List<RedisCommand<?, ?, ?>> outgoing = new ArrayList<>(commands.size());
    for (Object command : commands) {
      outgoing.add(prepare((RedisCommand<?, ?, ?>) command, true));
    }
    send(outgoing, outgoing);
    return commands;
  }

  private RedisCommand<?, ?, ?> prepare(RedisCommand<?, ?, ?> command, boolean oneOfSeveral) {
    if (command instanceof Tracked) {
      // Lettuce tries again with one that it could not write.
      return command;
    }
    Verb verb = internals.verbOf(command);
    if (verb == Verb.LISTEN || verb == Verb.PIN) {
      link.pinned = true;
    }
    boolean valid = verb.isWork() || link.batch.note(verb);
    if (!follows) {
      return command;
    }
    boolean queued = Internals.layerOf(command, TransactionalCommand.class) != null;
    if (guard != null && !queued && (verb == Verb.LISTEN || verb == Verb.BLOCK)) {
      guard.passedOver();
    }
    if (!queued && isLeftAlone(verb, oneOfSeveral)) {
      return command;
    }
    Tracked<?, ?, ?> tracked = Tracked.of(command, link, verb, guard);
    boolean pipelined = oneOfSeveral || isPipelined();
    if (verb == Verb.MULTI ? pipelined || !mayUndo() : queued) {
      valid = link.batch.queue(tracked);
    } else if (pipelined || verb == Verb.BLOCK || verb.endsTransaction()) {
      if (verb == Verb.BLOCK) {
        tracked.startBlocking();
      }
      link.batch.add(tracked);
      addsToBatch = true;
    } else if (guard != null && (verb != Verb.TOPOLOGY || link.replacement.hasHeard())) {
      // A connection that begins with INFO or CLUSTER is Lettuce's own, in a JVM that may be cold.
      begin(guard, tracked);
    }
    if (!valid && tracked.isEnforced()) {
      voided = new ArrayList<>(voided);
      voided.add(tracked);
    }
    return tracked;
  }

  private void begin(Guard under, Tracked<?, ?, ?> command) {
    Verb verb = command.verb;
    call = new CommandCall(under, command);
    if (!verb.isWork() && verb != Verb.MULTI) {
      call.begin(Role.CONTINUATION, null);
      return;
    }
    Deadline deadline = invocation.context().deadline(verb == Verb.READ);
    // One MSET may come as hundreds of commands, and a bulkhead would reject some of them.
    boolean mayBeAPart =
        link.isClusterNode
            && !under.isBreaking()
            && SPLIT_BY_SLOT.contains(Internals.nameOf(command));
    call.begin(mayBeAPart ? Role.CONTINUATION : Role.CALL, deadline);
  }

  /** After a timeout of these, Lettuce and the server could disagree on the connection's state. */
  private boolean isLeftAlone(Verb verb, boolean oneOfSeveral) {
    if (verb.setsUp()) {
      return oneOfSeveral || isPipelined() || !mayUndo();
    }
    return verb == Verb.LISTEN || verb == Verb.PIN || verb == Verb.UPKEEP;
  }

  private boolean isPipelined() {
    return !internals.flushesEachCommand(endpoint)
        || SpringThread.of(invocation.context()).hasOpenPipeline();
  }

  /**
   * Whether a MULTI, AUTH or SELECT may time out, which closes the connection. Its caller must be
   * sure to stop there, or its next commands would run outside the transaction or the database.
   */
  private boolean mayUndo() {
    if (guard == null || !link.mayBeClosed()) {
      return false;
    }
    for (Class<?> caller : Callers.onThisThread()) {
      if (AWAIT_EACH_REPLY.contains(caller.getName())) {
        return true;
      }
    }
    return false;
  }

  private void send(Object argument, List<RedisCommand<?, ?, ?>> commands) throws Throwable {
    for (Tracked<?, ?, ?> command : voided) {
      String why = "this transaction's MULTI or WATCH was lost at a timeout";
      link.fail(command, new RedisConnectionException("seawall: timeout: " + guard + ": " + why));
    }
    CommandCall alone = call;
    boolean admitted = alone == null || alone.isAdmitted();
    if (admitted && link.outbox.isEmpty()) {
      writeNow(argument, commands);
    } else if (alone == null || alone.isAdmitted() || alone.mayWait()) {
      hold(argument, commands);
    }
    if (addsToBatch && internals.flushesEachCommand(endpoint)) {
      link.batch.flushed(invocation.context().deadline(false));
    }
  }

  private void writeNow(Object argument, List<RedisCommand<?, ?, ?>> commands) throws Throwable {
    try {
      invocation.proceed(endpoint, argument);
    } catch (RuntimeException refused) {
      // Lettuce 5 throws where later versions fail the command.
      for (RedisCommand<?, ?, ?> command : commands) {
        if (command instanceof Tracked) {
          ((Tracked<?, ?, ?>) command).ended(refused);
          ((Tracked<?, ?, ?>) command).gone();
        }
      }
      throw refused;
    }
  }

  private void hold(Object argument, List<RedisCommand<?, ?, ?>> commands) {
    Target real = invocation.target();
    CommandCall alone = call;
    link.outbox.add(
        () -> alone == null || alone.isDecided(),
        () -> {
          try {
            if (alone == null || alone.isAdmitted()) {
              real.invoke(endpoint, argument);
            }
          } catch (Throwable refused) {
            commands.forEach(command -> command.completeExceptionally(refused));
          }
        });
  }
}
