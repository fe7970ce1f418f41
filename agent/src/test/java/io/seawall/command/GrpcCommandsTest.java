package io.seawall.command;

import static io.seawall.command.Result.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.policy.yaml.PolicyReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcCommandsTest {
  private static final String DEFAULTS =
      "defaults: {timeout: {attempt: 1s, connect: 500ms}, bulkhead: 5,"
          + " retry: {backoff: 0ms, max-retry-after: 0ms}}\n";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {protocol: grpc, path: /a.B/Get}, retry: on | call: 3s (3 tries | |
      {protocol: grpc, path: [/a.B/Get, /c.*/*]}, retry: on | call: 3s (3 tries | | no wildcard
      {protocol: grpc, path: /a.B/*}, retry: on | call: 1s (1 try | does not name | no wildcard
      {protocol: grpc}, retry: on | call: 1s (1 try | does not name | no wildcard
      {protocol: grpc, path: /a.B/Get} | call: 1s (1 try | is inherited | is inherited
      {protocol: [http, grpc], path: /a.B/Get} | call: 1s (1 try | is inherited | is inherited
      {protocol: grpc}, retry: off | call: 1s (1 try | |
      {path: /a.B/Get} | No policy matches | |
      """)
  void explainAndCheckSayWhenARetryDoesNotApply(
      String policy, String wait, String reason, String warning) throws IOException {
    String file = file(DEFAULTS + "policies: [{name: a, match: " + policy + "}]");
    String explanation = run("explain", file, "grpc://orders/a.B/Get").out();
    assertThat(explanation).contains("grpc://orders:443", wait).doesNotContain("look-up");
    assertThat(explanation.lines().filter(line -> line.startsWith("It is not retried")))
        .hasSize(reason == null ? 0 : 1)
        .allMatch(line -> line.contains(reason));
    assertThat(run("check", file).err().lines())
        .hasSize(warning == null ? 0 : 1)
        .allMatch(line -> line.contains(warning));
  }

  @Test
  void whatCheckPrintsDoesNotTurnAnInheritedRetryOn() throws IOException {
    String file = file(DEFAULTS + "policies: [{name: a, match: {protocol: grpc, path: /a.B/Get}}]");
    assertThat(run("explain", file(run("check", file).out()), "grpc://orders/a.B/Get").out())
        .contains("(1 try");
  }

  /** A reload keeps the guard of a policy whose text is the same. */
  @Test
  void movingRetryIntoAPolicyIsAChange() throws Exception {
    String start =
        DEFAULTS + "policies: [{name: a, match: {protocol: [http, grpc], path: /a.B/Get}";
    assertThat(PolicyReader.parse(start + "}]").policies.get(0).canonicalText)
        .isNotEqualTo(PolicyReader.parse(start + ", retry: on}]").policies.get(0).canonicalText);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      policies | match: {protocol: grpc}, fallback: {status: 200} | fallback is for HTTP
      policies | match: {protocol: grpc, method: POST} | no call has both
      inbound | match: {protocol: grpc}, deadline-header: X-Left | deadline-header is for HTTP
      inbound | match: {protocol: jdbc}, deadline: 1s | or grpc
      """)
  void checkRefusesWhatCanNeverApply(String list, String keys, String error) throws IOException {
    run("check", file(list + ": [{name: a, " + keys + "}]")).assertRefused(error);
  }

  @Test
  void anInboundPolicyForAllOfHttpHidesNoneForGrpc() throws IOException {
    String file =
        file(
            "inbound: [{name: a, deadline: 1s}, {name: b, match: {protocol: grpc}, deadline: 1s}]");
    assertThat(run("check", "--strict", file).status()).isZero();
  }

  @Test
  void scanListsAStubsCallsAndNoGap() throws IOException {
    writeClass("com/acme/OrdersStub");
    writeClass("io/grpc/internal/ManagedChannelImpl");
    writeClass("io/grpc/netty/shaded/io/netty/bootstrap/Bootstrap");
    assertThat(run("scan", directory.toString()).out())
        .contains("com.acme.OrdersStub.get  gRPC blockingUnaryCall")
        .doesNotContain("gRPC, in", "Netty, in");
  }

  private void writeClass(String name) throws IOException {
    ClassWriter type = new ClassWriter(0);
    type.visit(Opcodes.V1_8, 0, name, null, "java/lang/Object", null);
    type.visitMethod(0, "get", "()V", null, null)
        .visitMethodInsn(
            Opcodes.INVOKESTATIC, "io/grpc/stub/ClientCalls", "blockingUnaryCall", "()V", false);
    Files.write(directory.resolve(name.replace('/', '.') + ".class"), type.toByteArray());
  }

  private String file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "policies", ".yaml"), text).toString();
  }
}
