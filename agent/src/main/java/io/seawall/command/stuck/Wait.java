package io.seawall.command.stuck;

import static java.util.stream.Collectors.toList;

import io.seawall.client.CallingClass;
import io.seawall.guard.WaitPhase;
import io.seawall.jvm.log.Text;
import io.seawall.monitor.report.Caller;
import org.jspecify.annotations.Nullable;

/** A call that a thread waits for, as seen from outside the JVM. */
public final class Wait {
  final Stack stack;
  final WaitPhase phase;
  final String destination;
  final String caller;
  final long leastMillis;

  /** Only where the system has said so. */
  final @Nullable Connection connection;

  Wait(
      Stack stack,
      WaitPhase phase,
      String destination,
      long leastMillis,
      @Nullable Connection connection) {
    this.stack = stack;
    this.phase = phase;
    this.destination = destination;
    this.leastMillis = leastMillis;
    this.connection = connection;
    String found = CallingClass.among(stack.frames.stream().map(Stack::classOf).collect(toList()));
    caller = found == null ? Caller.UNKNOWN : found;
  }

  /** Such as {@code worker-1, answer, com.example.Orders}. */
  public String describe() {
    return Text.threadName(stack.name) + ", " + phase.word + ", " + caller;
  }
}
