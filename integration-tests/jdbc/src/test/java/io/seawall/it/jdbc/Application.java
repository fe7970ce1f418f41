package io.seawall.it.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.jdbc.app.Pool;
import io.seawall.it.jdbc.app.SessionsApp;
import io.seawall.it.jdbc.app.Step;
import io.seawall.it.support.DatabaseServer;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.rig.ForkedApplication;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** A forked {@link SessionsApp}, which many test threads can drive at once. */
final class Application extends ForkedApplication {
  private static final Duration HEALTHY_STEP = Duration.ofSeconds(20);

  private final Map<String, BlockingQueue<JdbcOutcome>> outcomes = new ConcurrentHashMap<>();

  private Application(Jvm described, String policy) throws IOException {
    super(described, policy);
  }

  static Application alone() throws IOException {
    return new Application(describe(), null);
  }

  static Application under(String policy, String... options) throws IOException {
    return new Application(describe().options(options), policy);
  }

  /** With pgjdbc and MariaDB's driver only, since the pools need a newer Java. */
  static Application on(Jdk jdk, String policy) throws IOException {
    Jvm jvm =
        Jvm.of(SessionsApp.class)
            .withJarsOf(org.postgresql.Driver.class, org.mariadb.jdbc.Driver.class);
    return new Application(jvm.on(jdk), policy);
  }

  static Application withPoolsOn(Jdk jdk, String policy) throws IOException {
    return new Application(describe().on(jdk), policy);
  }

  /** With this one driver and no pool. */
  static Application with(Path driver, String policy, String... options) throws IOException {
    return new Application(Jvm.of(SessionsApp.class).withJars(driver).options(options), policy);
  }

  private static Jvm describe() throws IOException {
    return Jvm.of(SessionsApp.class)
        .withJarsIn(Path.of("target/lib"))
        .options("-Dp6spy.config.logfile=target/spy.log")
        .options("-Dtraces=" + Boolean.getBoolean("traces"));
  }

  /** The name is also that of the session's thread, for thread dumps. */
  Session open(String name, Pool pool, String url) throws IOException, InterruptedException {
    Session session = new Session(name);
    session.run(Step.OPEN, pool, url, DatabaseServer.USER, DatabaseServer.PASSWORD);
    return session;
  }

  /** A session that has yet to be told where its connections come from. */
  Session session(String name) {
    return new Session(name);
  }

  @Override
  public void assertHealthy() {
    super.assertHealthy();
    assertThat(stderr()).doesNotContain(DatabaseServer.PASSWORD);
  }

  @Override
  protected void deliver(String line) {
    List<String> fields = List.of(line.split("\t", -1));
    BlockingQueue<JdbcOutcome> session = outcomes.get(fields.get(0));
    if (session != null) {
      session.add(JdbcOutcome.parse(fields.subList(1, fields.size())));
    }
  }

  @Override
  protected void ended(Throwable cause) {
    // A session that still waits reports the silence itself.
    outcomes.clear();
  }

  /** One session of the application. Its steps run in order, on one thread. */
  final class Session implements AutoCloseable {
    private final String name;
    private final BlockingQueue<JdbcOutcome> queue = new LinkedBlockingQueue<>();

    private Session(String name) {
      this.name = name;
      outcomes.put(name, queue);
    }

    void start(Step step, Object... arguments) throws IOException {
      Stream<Object> words = Stream.concat(Stream.of(name, step), Stream.of(arguments));
      sendLine(words.map(String::valueOf).collect(joining("\t")));
    }

    /** Empty if the step is still blocked. */
    Optional<JdbcOutcome> await(Duration patience) throws InterruptedException {
      return Optional.ofNullable(queue.poll(patience.toMillis(), MILLISECONDS));
    }

    /** Runs a step that must end, and may fail. */
    JdbcOutcome attempt(Step step, Object... arguments) throws IOException, InterruptedException {
      start(step, arguments);
      Optional<JdbcOutcome> outcome = await(HEALTHY_STEP);
      if (outcome.isEmpty()) {
        throw new AssertionError(step + " gave no answer, and is at:\n" + stackOf(name));
      }
      return outcome.get();
    }

    /** Loading a driver's classes can outlast the timeout on a busy machine. */
    void awaitFirstLogin() throws Exception {
      if (!Eventually.within(HEALTHY_STEP.toMillis(), () -> attempt(Step.BORROW).succeeded())) {
        run(Step.BORROW);
      }
    }

    /** Runs a step that must succeed. */
    void run(Step step, Object... arguments) throws IOException, InterruptedException {
      JdbcOutcome outcome = attempt(step, arguments);
      if (!outcome.succeeded()) {
        throw new AssertionError(step + " " + outcome);
      }
    }

    @Override
    public void close() throws IOException {
      outcomes.remove(name);
      start(Step.CLOSE_POOL);
    }
  }
}
