package io.seawall.client;

import static java.util.stream.Collectors.flatMapping;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.instrument.hook.Client;
import io.seawall.instrument.weave.OtherClient;
import io.seawall.instrument.weave.UncoveredClients;
import io.seawall.policy.yaml.PolicyReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientsTest {
  private static final Pattern VERSION = Pattern.compile("\\d+\\.\\d+");

  private final Map<String, List<String>> testedVersions =
      Clients.ALL.stream()
          .filter(client -> !client.name().isEmpty())
          .collect(
              groupingBy(
                  Client::name, flatMapping(client -> client.testedVersions().stream(), toList())));

  @Test
  void theDocsListEachClientWithTheVersionsOfItsDescriptor() throws IOException {
    String page = page();
    String table = page.substring(page.indexOf("| | Versions |"));
    assertThat(testedVersions)
        .allSatisfy(
            (name, versions) -> {
              Matcher entry = Pattern.compile(Pattern.quote(name) + "[^;|]*").matcher(table);
              assertThat(entry.find()).as(name).isTrue();
              assertThat(VERSION.matcher(entry.group()).results().map(MatchResult::group))
                  .as(name)
                  .containsExactlyElementsOf(versions);
            });
  }

  @Test
  void eachHttpClientInTheDocsHasADescriptor() throws IOException {
    assertThat(row("HTTP clients").replace("`", "").split("; ", -1))
        .allMatch(entry -> testedVersions.keySet().stream().anyMatch(entry::startsWith));
  }

  @Test
  void theDocsGiveEachOtherClientTheMatchThatScanPrintsAndCheckTakesIt() throws Exception {
    List<String> rows = page().lines().filter(line -> line.startsWith("| ")).toList();
    for (OtherClient client : OtherClient.ALL) {
      assertThat(rows)
          .as(client.name)
          .anyMatch(row -> row.contains(client.name) && row.contains(client.match()));
      String file = "policies: [{name: a, match: {" + client.match() + "}, timeout: 1s}]";
      assertThat(PolicyReader.parse(file).policies.get(0).match.protocols)
          .extracting(protocol -> protocol.word)
          .containsExactly(client.protocol);
    }
  }

  @Test
  void theDocsNameTheOldestVersions() throws IOException {
    assertThat(row("Old versions").split("\\. ", -1)[0].split(", ", -1))
        .containsExactlyInAnyOrderElementsOf(
            Clients.ALL.stream()
                .filter(client -> client.oldestVersion() != null)
                .map(client -> client.name() + " before " + client.oldestVersion())
                .toList());
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          okhttp3/internal/http/CallServerInterceptor,
          okhttp3/internal/http/HttpEngine,
          org/apache/http/impl/execchain/MainClientExec,
          org/apache/http/impl/client/DefaultRequestDirector,
          org/apache/hc/client5/http/impl/classic/MainClientExec,
          org/apache/http/impl/nio/client/CloseableHttpAsyncClientBase,
          org/apache/hc/client5/http/impl/async/AbstractHttpAsyncClientBase,
          com/acme/MainClientExec,
          shaded/okhttp3/internal/http/CallServerInterceptor, a relocated OkHttp
          shaded/internal/http/HttpEngine,                    a relocated OkHttp
          com/squareup/okhttp/internal/http/HttpEngine,       OkHttp 2
          shaded/impl/execchain/MainClientExec,               a relocated Apache HttpClient
          shaded/impl/client/DefaultRequestDirector,          a relocated Apache HttpClient
          shaded/impl/classic/MainClientExec,                 a relocated Apache HttpClient
          io/netty/bootstrap/Bootstrap,
          io/grpc/netty/shaded/io/netty/bootstrap/Bootstrap,
          reactor/netty/http/client/HttpClientConnect,
          io/vertx/core/net/impl/ChannelProvider,             Netty
          io/vertx/core/net/impl/tcp/ChannelProvider,         Netty
          shaded/netty/bootstrap/Bootstrap,                   a relocated Netty
          """)
  void aClassGivesAwayOnlyWhatIsNotCovered(String className, String client) {
    OtherClient found = new UncoveredClients(Clients.ALL).of(className);
    assertThat(found == null ? null : found.name).isEqualTo(client);
  }

  @Test
  void aDescriptorAloneTakesAClientOffTheUncoveredList() {
    String telltale = "org/apache/thrift/TServiceClient";
    assertThat(new UncoveredClients(List.of()).of(telltale).name).isEqualTo("Thrift");
    Client thrift =
        new Client("a.Adapter", "a.Anchor", List.of())
            .named("Thrift")
            .knownBy("org/apache", "/thrift/TServiceClient");
    UncoveredClients uncovered = new UncoveredClients(List.of(thrift));
    assertThat(uncovered.of(telltale)).isNull();
    assertThat(uncovered.of("shaded/" + telltale).name).isEqualTo("a relocated Thrift");
  }

  @ParameterizedTest
  @CsvSource({
    "okhttp3.Call, true",
    "okio.Buffer, true",
    "feign.Util, true",
    "org.h2.Driver, true",
    "feigned.A, false"
  })
  void aClientsOwnClassesAreNotTheApplications(String className, boolean expected) {
    assertThat(Frameworks.includes(className)).isEqualTo(expected);
  }

  private static String row(String heading) throws IOException {
    Matcher row = Pattern.compile("\\| " + heading + " \\| (.*) \\|").matcher(page());
    assertThat(row.find()).as(heading).isTrue();
    return row.group(1);
  }

  private static String page() throws IOException {
    return Files.readString(Path.of("../docs/compatibility.md"));
  }
}
