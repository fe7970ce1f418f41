package io.seawall.guard;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;

/**
 * A simulated server with so many workers and an endless queue. It works for callers who left too.
 */
final class Workers implements Simulation.Server {
  private final Simulation simulation;
  private final LongSupplier millis;
  private final Queue<IntConsumer> queue = new ArrayDeque<>();
  private int idle;

  Workers(Simulation simulation, int count, LongSupplier millis) {
    this.simulation = simulation;
    this.millis = millis;
    idle = count;
  }

  @Override
  public void serve(IntConsumer reply) {
    if (idle == 0) {
      queue.add(reply);
      return;
    }
    idle--;
    simulation.after(
        millis.getAsLong(),
        () -> {
          idle++;
          if (!queue.isEmpty()) {
            serve(queue.remove());
          }
          reply.accept(200);
        });
  }
}
