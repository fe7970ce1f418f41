package io.seawall.command;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.seawall.command.stuck.Connection;
import io.seawall.command.stuck.Connections;
import io.seawall.command.stuck.Snapshot;
import io.seawall.command.stuck.Wait;
import io.seawall.jvm.log.Text;
import io.seawall.lifecycle.Questions;
import io.seawall.lifecycle.Resets;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "release",
    description = {
      "Frees the calls that hang on one destination, by resetting a running JVM's connections to it.",
      "The JVM needs no agent. Run it on Linux, as the same user and in the same container, with a JDK."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Release implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private Confirmation confirmation;

  @Parameters(paramLabel = "PID", description = "The JVM's process id.")
  private long pid;

  @Option(
      names = "--destination",
      required = true,
      paramLabel = "HOST:PORT",
      description = "The server, as status names it.")
  private String destination;

  @Override
  public Integer call() throws IOException {
    if (!Files.exists(Paths.get("/proc/self/fd"))) {
      throw new IOException("release works only on Linux");
    }
    Set<InetSocketAddress> peers = Peers.resolve(destination);
    PrintWriter out = command.commandLine().getOut();
    try (TargetJvm jvm = TargetJvm.attach(pid)) {
      Snapshot snapshot = jvm.snapshot();
      List<Connection> chosen =
          snapshot.outgoing.stream().filter(each -> peers.contains(each.peer)).collect(toList());
      if (chosen.isEmpty()) {
        throw new IOException(noneFound(peers, snapshot));
      }
      confirmation.require(plan(chosen, snapshot), "Reset " + count(chosen.size()) + "?", out);
      List<String> question = new ArrayList<>(Collections.singleton(Questions.RELEASE));
      for (Connection connection : chosen) {
        Collections.addAll(question, "" + connection.descriptor, "" + connection.inode);
      }
      if (!snapshot.hasAgent) {
        jvm.useCopyOfJar();
      }
      List<String> results = jvm.ask(question.toArray(new String[0]));
      return tell(chosen, results, Connections.of(jvm.process()), out);
    }
  }

  /** It names the others, since after a failover a name leads elsewhere than the hung sockets. */
  private String noneFound(Set<InetSocketAddress> peers, Snapshot snapshot) {
    List<String> open = snapshot.describeConnections();
    return "nothing was done: JVM "
        + pid
        + " has no connection to "
        + peers.stream().map(Connection::name).collect(joining(" or "))
        + (open.isEmpty() ? ", or to any server" : "; it has these: " + String.join(", ", open));
  }

  private List<String> plan(List<Connection> chosen, Snapshot snapshot) {
    List<String> plan = new ArrayList<>();
    plan.add("JVM " + pid + " has " + count(chosen.size()) + " to reset:");
    for (Connection connection : chosen) {
      List<Wait> waits = snapshot.waitsOn(connection);
      String users =
          waits.isEmpty()
              ? "no thread is seen waiting"
              : waits.stream().map(Wait::describe).collect(joining("; "));
      plan.add("  " + name(connection) + "  " + users);
    }
    plan.add("Every call on them fails, whether or not it hangs.");
    plan.add("A write in flight has an unknown outcome: the server may have done it.");
    plan.add(
        "Some clients resend a request after a reset, also a write, which may then be done twice.");
    return plan;
  }

  /** The system's word counts, since not every kernel resets a socket in this way. */
  private static int tell(
      List<Connection> chosen, List<String> results, Connections now, PrintWriter out) {
    Set<Long> open = now.all().stream().map(each -> each.inode).collect(toSet());
    int reset = 0;
    int left = 0;
    for (int i = 0; i < chosen.size(); i++) {
      Connection connection = chosen.get(i);
      boolean wasReset = results.get(i).equals(Resets.RESET);
      if (open.contains(connection.inode)) {
        left++;
        String why = wasReset ? "the kernel ignored the reset" : results.get(i);
        out.println(Text.printable("Still open: " + name(connection) + ": " + why));
      } else if (wasReset) {
        reset++;
      }
    }
    int ended = chosen.size() - reset - left;
    out.println(
        "Reset " + count(reset) + "." + (ended == 0 ? "" : " " + ended + " had already ended."));
    return left == 0 ? Commands.SUCCESS : Commands.WARNING;
  }

  private static String name(Connection connection) {
    return Connection.name(connection.local) + " -> " + connection.destination();
  }

  private static String count(int connections) {
    return connections + (connections == 1 ? " connection" : " connections");
  }
}
