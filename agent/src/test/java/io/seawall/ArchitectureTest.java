package io.seawall;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.seawall.guard.Permit;
import io.seawall.policy.Mode;
import io.seawall.policy.destination.Protocol;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.seawall");

  @ParameterizedTest(name = "{0} may use {1}")
  @CsvSource(
      delimiter = ':',
      textBlock =
          """
          launch:           launch
          jvm:              jvm..
          policy:           policy.. jvm.log
          guard:            guard.. policy.. jvm..
          fleet:            fleet.. call guard policy.. jvm..
          call:             call guard policy.. jvm..
          instrument:       instrument.. call guard.route policy.match jvm..
          client:           client.. call instrument.hook guard.. policy.. jvm..
          inbound:          inbound.. client client.http call instrument.hook guard.. policy.. jvm..
          monitor:          monitor.. client guard.. policy.. jvm..
          monitor.report:   monitor.report.. guard policy.. jvm.log
          lifecycle:        lifecycle fleet.. client client.method client.stall inbound instrument.. monitor.. guard.. policy.. jvm..
          monitor.status:   monitor.status monitor.report guard policy.. jvm.log
          command.suggest:  command.suggest client monitor.report guard policy.. jvm.log
          command.stuck:    command.stuck client guard monitor.report policy.destination jvm.log
          command.scan:     command.scan client instrument.hook instrument.weave jvm.log
          """)
  void dependenciesPointOneWay(String layer, String allowed) {
    String[] packages =
        Stream.of(allowed.split(" ", -1)).map(name -> "io.seawall." + name).toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage("io.seawall." + layer + "..")
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(packages).or(resideOutsideOfPackage("io.seawall..")))
        .check(AGENT);
  }

  @ParameterizedTest(name = "only {1} uses {0}")
  @CsvSource({
    "org.yaml.., io.seawall..yaml..",
    "picocli.., io.seawall.command..",
    "org.HdrHistogram.., io.seawall.monitor.measure",
    "io.prometheus.., io.seawall.monitor.publish",
    "okhttp3.., io.seawall.client.okhttp.adapter",
    "org.apache.http.., io.seawall.client.[apache|apacheasync].v4",
    "org.apache.hc.., io.seawall.client.[apache|apacheasync].v5",
    "io.grpc.., io.seawall..grpc.adapter",
    "redis.clients.., io.seawall.[client.redis.jedis|fleet.redis]",
    "io.lettuce.., io.seawall.client.redis.lettuce",
    "reactor.., io.seawall..reactor..",
    "javax.servlet.., io.seawall.inbound.servlet",
    "io.vertx.., io.seawall.inbound.vertx",
    "java.net.http.., io.seawall.client.jdk",
    "org.sqlite.., io.seawall.client.jdbc.sqlite",
    "java.sql.., io.seawall.client.jdbc.."
  })
  void eachLibraryStaysInItsPackage(String library, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage(home)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(AGENT);
  }

  /** Or else a new protocol would have to be added in that place too. */
  @Test
  void noCommandAndNoMonitorSinglesOutAProtocol() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.seawall.command..",
            "io.seawall.monitor..",
            "io.seawall.guard..",
            "io.seawall.policy.match")
        .should()
        .accessField(Protocol.class, "HTTP")
        .orShould()
        .accessField(Protocol.class, "JDBC")
        .orShould()
        .accessField(Protocol.class, "GRPC")
        .orShould()
        .accessField(Protocol.class, "REDIS")
        .orShould()
        .accessField(Protocol.class, "TCP")
        .orShould()
        .accessField(Protocol.class, "CALL")
        .check(AGENT);
  }

  @Test
  void aThreadHasOneContext() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.ThreadContext(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(ThreadLocal.class)
        .check(AGENT);
  }

  @Test
  void onlyTheEngineRetries() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.seawall.call", "io.seawall.guard")
        .should()
        .callMethod(Permit.class, "retry", long.class, long.class)
        .check(AGENT);
  }

  @Test
  void noAdapterReadsTheMode() {
    noClasses()
        .that()
        .resideInAnyPackage("io.seawall.client..", "io.seawall.inbound..")
        .should()
        .dependOnClassesThat()
        .areAssignableTo(Mode.class)
        .check(AGENT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.seawall.(*)..").should().beFreeOfCycles().check(AGENT);
  }

  @Test
  void jdbcPackagesFormNoCycle() {
    slices().matching("io.seawall.client.jdbc.(*)..").should().beFreeOfCycles().check(AGENT);
  }

  @Test
  void noTimeoutOrWindowReadsTheWallClock() {
    noClasses()
        .that()
        .resideInAnyPackage("io.seawall.guard..", "io.seawall.call")
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .dependOnClassesThat()
        .resideInAPackage("java.time..")
        .check(AGENT);
  }
}
