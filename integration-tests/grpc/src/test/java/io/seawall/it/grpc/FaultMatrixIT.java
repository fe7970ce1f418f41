package io.seawall.it.grpc;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAVAILABLE;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.it.grpc.App.Agent;
import io.seawall.it.support.Eventually;
import io.seawall.it.support.FaultProxy;
import io.seawall.it.support.matrix.Cell;
import io.seawall.it.support.matrix.Fault;
import io.seawall.it.support.matrix.FaultMatrix;
import io.seawall.it.support.matrix.Result;
import io.seawall.it.support.rig.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each version and stub meets each fault of the network, under a timeout of 1 s. */
class FaultMatrixIT extends FaultMatrix<FaultMatrixIT.GrpcCell> {
  private static final long PATIENCE_SECONDS = 4;

  enum GrpcFault implements Fault {
    NO_ANSWER("The server never answers", "hang", proxy -> {}),
    STALL_AFTER_HEADERS("The answer stalls after its headers", "headers", proxy -> {}),
    BLACK_HOLE("The connection goes silent for good", "ok", FaultProxy::blackHoleOpenConnections),
    REPLIES_LOST("Replies are lost", "hang", FaultProxy::dropReplies),
    SILENT_HANDSHAKE("A new connection gets no handshake", "ok", FaultProxy::acceptSilently),
    RESET("The connection is reset during the call", "hang", proxy -> {});

    private final String title;
    private final String script;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Consumer<FaultProxy> begin;

    GrpcFault(String title, String script, Consumer<FaultProxy> begin) {
      this.title = title;
      this.script = script;
      this.begin = begin;
    }

    @Override
    public String title() {
      return title;
    }

    @Override
    public boolean endsAtTheTimeout() {
      return this != RESET;
    }
  }

  record GrpcCell(Version version, String style, GrpcFault fault) implements Cell {
    @Override
    public String familyName() {
      return "gRPC";
    }

    @Override
    public String clientName() {
      return version.name();
    }

    @Override
    public long timeoutMillis() {
      return 1000;
    }
  }

  FaultMatrixIT() {
    super("grpc");
  }

  @TestFactory
  List<DynamicTest> matrix() throws IOException, InterruptedException {
    return runCells();
  }

  @Override
  protected List<GrpcCell> allCells() {
    List<GrpcCell> cells = new ArrayList<>();
    for (Version version : Version.values()) {
      for (String style : List.of("blocking", "future")) {
        Stream.of(GrpcFault.values()).forEach(it -> cells.add(new GrpcCell(version, style, it)));
      }
    }
    return cells;
  }

  /** They only wait, so all of them take no longer than one. */
  @Override
  protected List<GrpcCell> subset() {
    return allCells();
  }

  @Override
  protected int sideBySide(boolean withSeawall) {
    return allCells().size();
  }

  @Override
  protected void prepare(GrpcCell cell, boolean withSeawall) {
    App.of(cell.version, withSeawall ? Agent.ENFORCING : Agent.ABSENT);
  }

  @Override
  protected Result run(GrpcCell cell, boolean withSeawall) throws IOException {
    GrpcFault fault = cell.fault;
    try (Scene scene =
        new Scene(App.of(cell.version, withSeawall ? Agent.ENFORCING : Agent.ABSENT))) {
      if (fault != GrpcFault.SILENT_HANDSHAKE) {
        scene.call("patient.Orders/Put", "ok").is(OK);
      }
      fault.begin.accept(scene.proxy);
      String script = fault.script + "#once";
      CompletableFuture<Answer> call =
          scene.start("timeout.Orders/Put", script, "style=" + cell.style);
      if (fault == GrpcFault.RESET) {
        Eventually.holds("it arrives", () -> scene.backend.count(script) == 1);
        scene.proxy.reset();
      }
      Optional<Answer> answer =
          Optional.ofNullable(call.completeOnTimeout(null, PATIENCE_SECONDS, SECONDS).join());
      if (answer.isEmpty()) {
        return new Result(cell, answer, false, false, List.of("the caller is not freed"));
      }
      boolean stopped = Eventually.within(3000, scene.backend::isIdle);
      // The connection that met the fault stays as it is.
      scene.proxy.healNewConnections();
      boolean recovered =
          Eventually.within(
              20_000, () -> scene.call("timeout.Orders/Put", "ok", "deadline=5000").succeeded());
      List<String> problems = problemsOf(answer.get(), fault);
      note(problems, !stopped, "the server works on");
      note(problems, !recovered, "later calls fail");
      note(problems, scene.backend.count(script) > 1, "it arrived twice");
      return new Result(cell, answer, stopped, recovered, problems);
    }
  }

  private static List<String> problemsOf(Answer answer, GrpcFault fault) {
    List<String> problems = new ArrayList<>();
    boolean timesOut = fault.endsAtTheTimeout();
    note(
        problems,
        answer.code() != (timesOut ? DEADLINE_EXCEEDED : UNAVAILABLE),
        "it ends as " + answer);
    note(problems, timesOut && answer.millis() < 1000 - Outcome.EARLY_MILLIS, "it ends early");
    note(problems, answer.millis() > 1000 + Outcome.SLACK_MILLIS, "it ends late");
    return problems;
  }

  private static void note(List<String> problems, boolean found, String problem) {
    if (found) {
      problems.add(problem);
    }
  }
}
