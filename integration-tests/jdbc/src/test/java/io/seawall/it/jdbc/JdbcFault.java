package io.seawall.it.jdbc;

import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.matrix.Fault;

/** The faults of the matrix. Each sets its scene and starts the one call that meets the fault. */
enum JdbcFault implements Fault {
  SLOW_QUERY("Slow query", Ending.TIMEOUT, Work.STATEMENT) {
    @Override
    void strike(Scene scene) throws Exception {
      scene.session.run(Step.BORROW);
      scene.startOnServer(scene.driver.slowQuery());
    }
  },
  LOCK_WAIT("Lock wait", Ending.TIMEOUT, Work.STATEMENT) {
    @Override
    void strike(Scene scene) throws Exception {
      scene.lockRow();
      scene.session.run(Step.BORROW);
      scene.startOnServer(scene.increment());
    }
  },
  EMPTY_POOL("Empty pool", Ending.TIMEOUT, Work.NONE) {
    @Override
    void strike(Scene scene) throws Exception {
      scene.emptyPool();
      scene.session.start(Step.BORROW);
    }
  },
  SILENT_LOGIN("Silent login", Ending.TIMEOUT, Work.SOCKETS) {
    @Override
    void strike(Scene scene) throws Exception {
      scene.proxy.acceptSilently();
      scene.session.start(Step.BORROW);
    }
  },
  RESET("Reset before the reply", Ending.DRIVERS_ERROR, Work.NONE) {
    @Override
    void strike(Scene scene) throws Exception {
      scene.session.run(Step.BORROW);
      scene.session.run(Step.PREPARE, scene.upload(), 1);
      scene.proxy.blackHoleOpenConnections();
      scene.session.start(Step.EXECUTE_PREPARED);
      Thread.sleep(200);
      scene.proxy.reset();
    }
  },
  /** A partial black hole: the cancel reaches the server, but the caller never hears of it. */
  LOST_REPLY("Slow query, replies lost", Ending.TIMEOUT, Work.STATEMENT_AND_SOCKETS) {
    @Override
    void strike(Scene scene) throws Exception {
      scene.session.run(Step.BORROW);
      scene.startOnServer(scene.driver.slowQuery());
      scene.proxy.dropReplies();
    }
  },
  BLACK_HOLE_EXECUTE("Black hole in execute", Ending.UNKNOWN_OUTCOME, Work.SOCKETS) {
    @Override
    void strike(Scene scene) throws Exception {
      scene.session.run(Step.BORROW);
      scene.session.run(Step.PREPARE, scene.upload(), 1);
      scene.proxy.blackHole();
      scene.session.start(Step.EXECUTE_PREPARED);
    }
  },
  BLACK_HOLE_NEXT("Black hole in `next()`", Ending.TIMEOUT, Work.SOCKETS) {
    @Override
    void strike(Scene scene) throws Exception {
      scene.begin();
      scene.session.run(Step.QUERY, scene.driver.manyRows(), scene.driver.streamingFetchSize());
      scene.proxy.blackHole();
      scene.session.start(Step.READ_ROWS);
    }
  },
  BLACK_HOLE_UPLOAD("Black hole in a 12 MB upload", Ending.UNKNOWN_OUTCOME, Work.SOCKETS) {
    @Override
    void strike(Scene scene) throws Exception {
      scene.session.run(Step.BORROW);
      scene.session.run(Step.PREPARE, scene.upload(), 12_000_000);
      scene.proxy.stopReading();
      scene.proxy.acceptSilently();
      scene.session.start(Step.EXECUTE_PREPARED);
    }
  },
  BLACK_HOLE_COMMIT("Black hole in commit", Ending.UNKNOWN_OUTCOME, Work.SOCKETS) {
    @Override
    void strike(Scene scene) throws Exception {
      endTransactionInBlackHole(scene, Step.COMMIT);
    }
  },
  BLACK_HOLE_ROLLBACK("Black hole in rollback", Ending.ANY_TIMEOUT, Work.SOCKETS) {
    @Override
    void strike(Scene scene) throws Exception {
      endTransactionInBlackHole(scene, Step.ROLLBACK);
    }
  },
  /** With a transaction open, which some drivers and pools roll back first. */
  BLACK_HOLE_CLOSE("Black hole in close", Ending.RETURN_OR_TIMEOUT, Work.SOCKETS) {
    @Override
    void strike(Scene scene) throws Exception {
      endTransactionInBlackHole(scene, Step.CLOSE);
    }
  };

  /** What must be gone once the caller is free. */
  enum Work {
    NONE,
    STATEMENT,
    SOCKETS,
    STATEMENT_AND_SOCKETS
  }

  private final String title;
  final Ending ending;
  final Work work;

  JdbcFault(String title, Ending ending, Work work) {
    this.title = title;
    this.ending = ending;
    this.work = work;
  }

  abstract void strike(Scene scene) throws Exception;

  @Override
  public String title() {
    return title;
  }

  @Override
  public boolean endsAtTheTimeout() {
    return this != RESET;
  }

  /** Whether a cancel is sent, and the caller never hears that it worked. */
  boolean hidesTheCancel() {
    return switch (this) {
      case LOST_REPLY, BLACK_HOLE_EXECUTE, BLACK_HOLE_NEXT, BLACK_HOLE_UPLOAD -> true;
      default -> false;
    };
  }

  boolean strikesBeforeAConnection() {
    return this == EMPTY_POOL || this == SILENT_LOGIN;
  }

  private static void endTransactionInBlackHole(Scene scene, Step end) throws Exception {
    scene.begin();
    scene.session.run(Step.EXECUTE, scene.increment());
    scene.proxy.blackHole();
    scene.session.start(end);
  }
}
