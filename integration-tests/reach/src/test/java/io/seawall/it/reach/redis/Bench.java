package io.seawall.it.reach.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.it.reach.Answer;
import io.seawall.it.reach.App;
import io.seawall.it.reach.app.redis.Redis;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.RedisServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** One application that many tests share, each through a proxy and so a guard of its own. */
final class Bench {
  static final int TIMEOUT = 800;

  /** What every key, value and password of the tests has in it. */
  static final String SECRET = "hush";

  enum Policy {
    TIMED(35, "timeout: " + TIMEOUT + "ms"),
    BREAKER(6, "timeout: " + TIMEOUT + "ms, breaker: {min-calls: 2, open: 1m}"),
    ONE_AT_A_TIME(2, "timeout: 20s, bulkhead: 1"),
    ONE_A_MINUTE(4, "timeout: " + TIMEOUT + "ms, rate-limit: 1/m"),
    HASTY(1, "timeout: 100ms"),
    /** Under {@code protocol: tcp} alone. */
    SOCKET(1, ""),
    SLOW(2, "timeout: " + 4 * TIMEOUT + "ms"),
    PATIENT(2, "timeout: 40s"),
    QUEUED(1, "timeout: 20s, bulkhead: {max-concurrent: 2, max-wait: 20s}");

    final int proxies;
    final String settings;

    Policy(int proxies, String settings) {
      this.proxies = proxies;
      this.settings = settings;
    }
  }

  final Subject subject;
  final App app;
  private final List<FaultProxy> proxies = new ArrayList<>();
  private final Map<Policy, Queue<FaultProxy>> unused = new EnumMap<>(Policy.class);

  Bench(Subject subject, RedisServer server) throws IOException {
    this.subject = subject;
    StringBuilder file = new StringBuilder("policies:\n");
    for (Policy policy : Policy.values()) {
      List<String> hosts = new ArrayList<>();
      unused.put(policy, new ConcurrentLinkedQueue<>());
      for (int i = 0; i < policy.proxies; i++) {
        FaultProxy proxy = new FaultProxy(server.port);
        proxies.add(proxy);
        unused.get(policy).add(proxy);
        hosts.add("'127.0.0.1:" + proxy.port() + "'");
      }
      if (policy != Policy.SOCKET) {
        file.append(
            "- {name: %s, match: {protocol: redis, host: %s}, %s}\n"
                .formatted(policy, hosts, policy.settings));
      }
      // Where a redis policy matches too, this one must cut no blocking command.
      file.append(
          "- {name: tcp-%s, match: {protocol: tcp, host: %s}, timeout: %dms}\n"
              .formatted(policy, hosts, TIMEOUT));
    }
    file.append(
        "- {name: warm, match: {protocol: redis, host: '127.0.0.1:%d'}, timeout: 50s}\n"
            .formatted(server.port));
    file.append("inbound: [{name: requests, deadline: 1s}]");
    app = new App(subject.jvm(), file.toString());
    // The first call of a JVM may take longer than any test's timeout.
    for (String way : subject.isJedis() ? List.of("pool") : List.of("sync", "reactive")) {
      app.run(Redis.class, "run", way, server.port, "get", SECRET).value();
    }
    for (String job : List.of("transaction", "pipeline")) {
      app.run(Redis.class, job, subject.ways().get(0), server.port, SECRET, 2).value();
    }
    app.run(Redis.class, "connect", subject.ways().get(0), server.port).value();
    User hasty = new User(unused.get(Policy.HASTY).remove(), subject.ways().get(0));
    hasty.run("run", "ping");
    hasty.proxy.stall();
    assertThat(hasty.increment().failed()).isTrue();
    hasty.proxy.heal();
  }

  /** A client that has connected. */
  User user(Policy policy, String way) {
    User user = new User(unused.get(policy).remove(), way);
    assertThat(user.run("run", "ping").value()).isEqualTo("PONG");
    return user;
  }

  /** A client whose server the application has never called. */
  User stranger(Policy policy, String way) {
    return new User(unused.get(policy).remove(), way);
  }

  /** It is no AutoCloseable, since JUnit would close it after the first test. */
  void close() throws IOException {
    try (app) {
      app.assertHealthy();
      assertThat(app.settledStderr()).doesNotContain("not protected", SECRET);
    } finally {
      for (FaultProxy proxy : proxies) {
        proxy.close();
      }
    }
  }

  @Override
  public String toString() {
    return subject.toString();
  }

  final class User {
    final FaultProxy proxy;
    final String key;
    private final String way;

    User(FaultProxy proxy, String way) {
      this.proxy = proxy;
      this.way = way;
      key = SECRET + proxy.port();
    }

    CompletableFuture<Answer> start(String job, Object... words) {
      Object[] all = Stream.concat(Stream.of(way, proxy.port()), Stream.of(words)).toArray();
      return app.start(Redis.class, job, all);
    }

    Answer run(String job, Object... words) {
      return start(job, words).join();
    }

    Answer increment() {
      return run("run", "incr", key);
    }

    /** Asserts our timeout, on time and as the type that the client itself has for one. */
    void assertTimedOut(Answer answer) {
      assertFailed(answer, "seawall: timeout");
      assertThat(answer.text())
          .contains(subject.isJedis() ? "SocketTimeoutException" : "RedisCommandTimeoutException");
      answer.assertDueAfter(TIMEOUT);
    }

    void assertFailed(Answer answer, String words) {
      answer.failedWith(RuntimeException.class, words);
      assertThat(answer.text()).doesNotContain(SECRET);
      assertThat(answer.types())
          .contains(
              subject.isJedis()
                  ? "redis.clients.jedis.exceptions.JedisConnectionException"
                  : "io.lettuce.core.RedisException");
    }
  }
}
