package io.seawall.it.jdbc;

import io.seawall.it.jdbc.JdbcFault.Work;
import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.matrix.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs one cell, and notes each way in which it fell short of Seawall's promise. */
final class Trial {
  /** For a busy machine, and still below the 10 s after which pgjdbc gives up on a cancel. */
  private static final long STOP_MILLIS = 4000;

  private static final Duration PATIENCE = Duration.ofMillis(JdbcCell.TIMEOUT_MILLIS + STOP_MILLIS);

  private final JdbcCell cell;
  private final Scene scene;
  private final List<String> problems = new ArrayList<>();

  private Trial(JdbcCell cell, Scene scene) {
    this.cell = cell;
    this.scene = scene;
  }

  static Result run(JdbcCell cell, Application application) throws Exception {
    try (Scene scene = new Scene(cell, application)) {
      return new Trial(cell, scene).run();
    }
  }

  private Result run() throws Exception {
    cell.fault().strike(scene);
    int socketsAtStrike = scene.proxy.accepted();
    Optional<JdbcOutcome> outcome = await("the call");
    boolean stopped = false;
    boolean recovered = false;
    if (outcome.isPresent()) {
      if (!cell.ending().matches(outcome.get())) {
        problems.add("expected " + cell.ending() + ", but the call " + outcome.get());
      }
      checkTheTime(outcome.get());
      // Where new connections still work, a pool rightly keeps the replacement that it opens.
      int sockets = cell.fault() == JdbcFault.LOST_REPLY ? socketsAtStrike : scene.proxy.accepted();
      stopped = workStops(outcome.get(), sockets);
      recovered = tidiesUp() && (!cell.driver().hasServer() || recovers());
    }
    return new Result(cell, outcome, stopped, recovered, problems);
  }

  private void checkTheTime(JdbcOutcome outcome) {
    try {
      // The ending says whether the call may return early.
      outcome.assertEndedBetween(0, cell.timeoutMillis() + cell.graceMillis());
    } catch (AssertionError e) {
      problems.add(e.getMessage());
    }
  }

  private Optional<JdbcOutcome> await(String what) throws InterruptedException {
    Optional<JdbcOutcome> outcome = scene.session.await(PATIENCE);
    if (outcome.isEmpty()) {
      problems.add(what + " was still blocked after " + PATIENCE.toSeconds() + " s");
    } else if (outcome.get().interrupted()) {
      problems.add(what + " left the interrupt flag set");
    }
    return outcome;
  }

  private boolean workStops(JdbcOutcome outcome, int sockets) {
    int earlierProblems = problems.size();
    Work work = cell.fault().work;
    if ((work == Work.STATEMENT || work == Work.STATEMENT_AND_SOCKETS)
        && !cell.serverIgnoresCancel()
        && !Eventually.within(STOP_MILLIS, () -> !scene.runsOnServer())) {
      problems.add("the statement still runs on the server");
    }
    if (cell.fault() == JdbcFault.BLACK_HOLE_UPLOAD) {
      // The proxy sees a close only once it has read what came before.
      scene.proxy.blackHole();
    }
    // A close that did not wait may have handed a sound connection back to its pool.
    boolean neverWaited = outcome.succeeded() && outcome.millis() < JdbcCell.TIMEOUT_MILLIS;
    if ((work == Work.SOCKETS || work == Work.STATEMENT_AND_SOCKETS)
        && !neverWaited
        && !Eventually.within(
            PATIENCE.toMillis(), () -> scene.proxy.openAmongFirst(sockets) == 0)) {
      problems.add("a socket is still open");
    }
    return problems.size() == earlierProblems && !cell.serverIgnoresCancel();
  }

  /** What an application does in its finally block, while the fault lasts. It may throw. */
  private boolean tidiesUp() throws Exception {
    if (cell.fault().strikesBeforeAConnection() || cell.fault() == JdbcFault.BLACK_HOLE_CLOSE) {
      return true;
    }
    if (scene.inTransaction()) {
      scene.session.start(Step.ROLLBACK);
      if (await("the rollback after it").isEmpty()) {
        return false;
      }
    }
    scene.session.start(Step.CLOSE);
    return await("the close after it").isPresent();
  }

  /** Writes to the same row, which also shows that no lock was left behind. */
  private boolean recovers() throws Exception {
    scene.heal();
    boolean recovered =
        succeeds(Step.BORROW)
            && succeeds(Step.BEGIN)
            && succeeds(Step.EXECUTE, scene.increment())
            && succeeds(Step.COMMIT)
            && succeeds(Step.CLOSE);
    // Tomcat JDBC hands an open transaction on to the next borrower, whose commit then covers it.
    boolean earlierWriteMayCount =
        cell.serverIgnoresCancel()
            || (cell.fault() == JdbcFault.BLACK_HOLE_CLOSE && cell.pool() == Pool.TOMCAT);
    int writes = scene.storedCount();
    if (recovered && writes != 1 && !(writes == 2 && earlierWriteMayCount)) {
      problems.add("the server stored " + writes + " writes, and only one succeeded");
    }
    return recovered;
  }

  private boolean succeeds(Step step, Object... arguments) throws Exception {
    scene.session.start(step, arguments);
    Optional<JdbcOutcome> outcome = await("after healing, " + step);
    outcome
        .filter(ended -> !ended.succeeded())
        .ifPresent(failure -> problems.add("after healing, " + step + " " + failure));
    return outcome.filter(JdbcOutcome::succeeded).isPresent();
  }
}
