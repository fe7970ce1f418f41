package io.seawall.it.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.seawall.it.fleet.link.Link;
import io.seawall.it.support.Contract;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Ports;
import io.seawall.it.support.RedisServer;
import io.seawall.it.support.http.Tls;
import java.io.File;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The agent's connection to real Redis servers, and what it says when it has none. */
@Contract
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LinkIT {
  private static final String PASSWORD = "marker@/#:%zz";
  private static final String LOGIN = ":" + PASSWORD + "@";

  private static ClassLoader agent;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @BeforeAll
  static void loadTheJar() throws Exception {
    URL[] jar = {Jvm.AGENT_JAR.toUri().toURL()};
    Constructor<?> loader =
        new URLClassLoader(jar, null)
            .loadClass("io.seawall.launch.PrivateLoader")
            .getDeclaredConstructor(File.class);
    loader.setAccessible(true);
    agent = (ClassLoader) loader.newInstance(Jvm.AGENT_JAR.toFile());
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  @Test
  void itLogsInChoosesTheDatabaseAndSendsAScriptsTextOnce() throws Exception {
    RedisServer redis = open(new RedisServer("--requirepass", PASSWORD));
    Link link = link("redis://" + LOGIN + at(redis) + "/3");

    assertThat(link.count("é", "")).isEqualTo("[1, é, ]");
    assertThat(redis.monitor(link::count).get(0)).startsWith("\"EVALSHA\"");
    redis.run("SCRIPT FLUSH");
    assertThat(link.count()).isEqualTo("[3]");
    assertThat(redis.run("SELECT 3", "GET count")).isEqualTo("3");
    assertThat(link).hasToString("redis://***@" + at(redis) + "/3");
  }

  @Test
  void aRefusedLoginSaysWhy() throws Exception {
    RedisServer redis = open(new RedisServer("--requirepass", "marker%41"));
    redis.run("ACL SETUSER app on >marker ~count +@all", "ACL SETUSER guest on >marker +ping");

    assertThat(link("redis://app:marker@" + at(redis)).count()).isEqualTo("[1]");
    assertThat(link("redis://:marker%2541@" + at(redis)).count()).isEqualTo("[2]");
    fails(link("redis://:marker%41@" + at(redis)), "write a % that is part of it as %25");
    fails(link("redis://marker:marker@" + at(redis)), "with no user, write redis://:password");
    fails(link("redis://" + at(redis)), "wants a password");
    fails(link("redis://guest:marker@" + at(redis)), "NOPERM");
    fails(link("redis://app:marker@" + at(redis) + "/99"), "DB index is out of range");
    fails(link("redis://" + LOGIN + at(open(new RedisServer()))), "the server has none");
  }

  @Test
  void aServerThatQuotesThePasswordIsNotQuoted() throws Exception {
    RedisServer redis = open(new RedisServer("--rename-command", "AUTH", "LOGIN"));
    assertThat(redis.run("AUTH marker")).contains("marker");
    fails(link("redis://:marker@" + at(redis)), "does not accept AUTH");
  }

  @Test
  void aScriptWhoseAnswerIsLostIsNotSentAgain() throws Exception {
    RedisServer redis = open(new RedisServer());
    FaultProxy proxy = open(new FaultProxy(redis.port));
    Link link = link("redis://127.0.0.1:" + proxy.port());
    link.count();

    proxy.dropReplies();
    fails(link, "no answer within 1s");
    assertThat(link.count()).isEqualTo("[3]");
    assertThat(proxy.accepted()).isEqualTo(2);
    link.close();
    Eventually.holds("both connections are closed", () -> proxy.open() == 0);
  }

  @Test
  void aWriteThatNobodyReadsEnds() throws Exception {
    FaultProxy proxy = open(new FaultProxy(open(new RedisServer()).port));
    Link link = link("redis://127.0.0.1:" + proxy.port());
    assertThat(link.count("x".repeat(100_000))).hasSize(100_005);

    proxy.stopReading();
    assertThatIOException()
        .isThrownBy(() -> link.count("x".repeat(32 << 20)))
        .withMessageContaining("no answer");
    assertThat(link.count()).isEqualTo("[2]");
  }

  @Test
  void tlsChecksTheIssuerAndTheHost() throws Exception {
    int port = Ports.free();
    RedisServer redis = open(new RedisServer(RedisServer.tlsOptions(port)));
    String url = "rediss://127.0.0.1:" + port;
    String trust = "ca-file: " + Tls.certificateFile();

    assertThat(link(url, trust).count()).isEqualTo("[1]");
    fails(link(url), "name its issuer in ca-file");
    fails(link("rediss://localhost:" + port, trust), "certificate is not for localhost");
    fails(link(url, "ca-file: missing.pem"), "cannot read the ca-file missing.pem");
    fails(link(url, "ca-file: " + Tls.keyFile()), "not a PEM file of certificates");
    fails(link("redis://127.0.0.1:" + port), "write rediss://");
    fails(link("rediss://" + at(redis), trust), "write redis://");
    redis.run("CONFIG SET tls-ca-cert-file " + Tls.certificateFile() + " tls-auth-clients yes");
    fails(link(url, trust), "tls-auth-clients");
  }

  @Test
  void itFollowsAFailoverPastDeadSentinels() throws Exception {
    RedisServer master = open(new RedisServer("--requirepass", PASSWORD));
    RedisServer replica = open(master.replica());
    RedisServer sentinel = open(master.sentinel("Main", "--requirepass", "marker"));
    FaultProxy silent = open(FaultProxy.silentServer());
    String sentinels =
        "sentinels: '127.0.0.1:%d,127.0.0.1:%d,redis://:marker@%s'"
            .formatted(Ports.free(), silent.port(), at(sentinel));
    Link link = link("redis://" + LOGIN + "Main", sentinels);

    assertThat(link.count()).isEqualTo("[1]");
    link.close();
    assertThat(link.count()).isEqualTo("[2]");
    assertThat(silent.accepted()).as("the last to answer is asked first").isEqualTo(1);
    assertThat(link.toString()).contains("'Main'", at(sentinel)).doesNotContain("marker");

    Eventually.holds("it is replicated", () -> replica.run("GET count").equals("2"));
    master.close();
    Eventually.patiently(
        "the sentinel names the replica",
        () -> sentinel.ask("SENTINEL GET-MASTER-ADDR-BY-NAME Main").contains("" + replica.port));
    fails(link, "the connection was lost");
    assertThat(link.count()).isEqualTo("[3]");
  }

  @Test
  void aSentinelThatNamesAReplicaIsPassedOver() throws Exception {
    RedisServer master = open(new RedisServer());
    RedisServer stale = open(open(master.replica()).sentinel("main"));
    RedisServer sound = open(master.sentinel("main"));
    Link link = link("redis://main", "sentinels: '" + at(stale) + "," + at(sound) + "'");

    fails(link, "read-only replica");
    assertThat(link.count()).isEqualTo("[1]");
  }

  @Test
  void behindASentinelTheCertificateMustNameTheAddressThatItGives() throws Exception {
    int port = Ports.free();
    int sentinelPort = Ports.free();
    RedisServer master = open(new RedisServer(RedisServer.tlsOptions(port)));
    RedisServer sentinel = open(master.sentinel("main", RedisServer.tlsOptions(sentinelPort)));
    sentinel.run(
        "SENTINEL CONFIG SET resolve-hostnames yes",
        "SENTINEL CONFIG SET announce-hostnames yes",
        "SENTINEL MONITOR by-address 127.0.0.1 " + port + " 2",
        "SENTINEL MONITOR by-name localhost " + port + " 2");
    String keys = "sentinels: '127.0.0.1:" + sentinelPort + "', ca-file: " + Tls.certificateFile();

    assertThat(link("rediss://by-address", keys).count()).isEqualTo("[1]");
    fails(link("rediss://by-name", keys), "certificate is not for localhost");
  }

  @Test
  void theWrongKindOfServerIsNamed() throws Exception {
    RedisServer redis = open(new RedisServer());
    RedisServer sentinel = open(redis.sentinel("main"));

    fails(link("redis://" + at(sentinel)), "list it in sentinels");
    fails(link("redis://main", "sentinels: '" + at(redis) + "'"), "is no sentinel");
    fails(link("redis://other", "sentinels: '" + at(sentinel) + "'"), "no master of this name");
    fails(link("redis://" + LOGIN + "127.0.0.1:" + Ports.free()), "Connection refused");
  }

  private static void fails(Link link, String cause) {
    assertThatIOException()
        .isThrownBy(link::count)
        .withMessageContaining(cause)
        .withMessageNotContaining("marker")
        .withNoCause();
  }

  private Link link(String url, String... keys) throws ReflectiveOperationException {
    return open(new Link(agent, "redis: '" + url + "', " + String.join(", ", keys)));
  }

  private static String at(RedisServer server) {
    return "127.0.0.1:" + server.port;
  }

  private <T extends AutoCloseable> T open(T resource) {
    opened.push(resource);
    return resource;
  }
}
