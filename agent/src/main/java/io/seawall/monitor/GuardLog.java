package io.seawall.monitor;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.guard.BreakerState;
import io.seawall.guard.Guard;
import io.seawall.guard.GuardListener;
import io.seawall.guard.Problem;
import io.seawall.guard.WaitPhase;
import io.seawall.jvm.log.Line;
import io.seawall.jvm.log.Log;
import io.seawall.jvm.trace.Trace;
import io.seawall.policy.Mode;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Logs timeouts, rejections and the changes of breakers, each at a capped rate. */
public final class GuardLog implements GuardListener {
  static final int LINES_PER_PERIOD = 10;
  static final long PERIOD_NANOS = SECONDS.toNanos(10);

  private final LongSupplier clock;
  private final Consumer<Line> out;
  private final BreakerLog breakers;
  private long periodStart;
  private int lines;
  private long unlogged;

  public GuardLog(LongSupplier clock) {
    this(
        clock,
        new Consumer<Line>() {
          @Override
          public void accept(Line line) {
            Log.ofACall(line);
          }
        });
  }

  GuardLog(LongSupplier clock, Consumer<Line> out) {
    this.clock = clock;
    this.out = out;
    periodStart = clock.getAsLong();
    breakers = new BreakerLog(out, periodStart);
  }

  @Override
  public void breakerChanged(Guard guard, BreakerState state, String reason) {
    try {
      Line line = about(guard, "breaker " + state.word() + ": " + guard + ": " + reason);
      breakers.changed(prefix(guard) + guard, line.with("breaker", state.word()), guard.watchdog);
    } catch (OutOfMemoryError noLine) {
      // The call that made the change goes on.
    }
  }

  @Override
  public void problem(Guard guard, Problem problem, @Nullable Trace trace) {
    long skipped = claimLine();
    if (skipped < 0) {
      return;
    }
    try {
      WaitPhase phase = problem.phase();
      out.accept(
          about(
                  guard,
                  problem.text() + (skipped > 0 ? " (" + skipped + " more were not logged)" : ""))
              .with("reason", problem.reason.word)
              .with("phase", phase == null ? null : phase.word)
              .with("caller", problem.caller())
              .with(Log.TRACE_ID, trace == null ? null : trace.traceId)
              .with("span_id", trace == null ? null : trace.spanId));
    } catch (OutOfMemoryError noLine) {
      // The timeout or the rejection goes on.
    }
  }

  private static Line about(Guard guard, String text) {
    return Line.warning(prefix(guard) + text)
        .with("policy", guard.policy.name)
        .with("destination", guard.destination.toString())
        .with("mode", guard.policy.mode.word());
  }

  private static String prefix(Guard guard) {
    return guard.policy.mode == Mode.OBSERVE ? "observed, not enforced: " : "";
  }

  /** The number of problems skipped since the last line, or -1 to skip this one too. */
  private synchronized long claimLine() {
    long now = clock.getAsLong();
    if (now - periodStart >= PERIOD_NANOS) {
      periodStart = now;
      lines = 0;
    }
    if (lines == LINES_PER_PERIOD) {
      unlogged++;
      return -1;
    }
    lines++;
    long skipped = unlogged;
    unlogged = 0;
    return skipped;
  }
}
