package io.seawall.command;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.command.stuck.Connections;
import io.seawall.jvm.Exchange;
import io.seawall.jvm.log.Text;
import io.seawall.lifecycle.Drill;
import io.seawall.lifecycle.Questions;
import io.seawall.monitor.drill.Verdict.Result;
import io.seawall.policy.destination.Address;
import io.seawall.policy.yaml.Quantities;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "drill",
    description = {
      "Stalls one destination of a JVM under the agent, and tells whether its policy holds.",
      "Exits with 0 for a pass, 1 for a fail, and 2 if nothing was proven."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DrillCommand implements Callable<Integer> {
  private static final long SHORTEST = SECONDS.toNanos(1);
  private static final long LONGEST = MINUTES.toNanos(10);

  /** Longer than any part of a drill, the wait for an open breaker included. */
  private static final long PATIENCE_MILLIS = NANOSECONDS.toMillis(2 * LONGEST);

  @Spec private CommandSpec command;
  @Mixin private Confirmation confirmation;

  @Parameters(paramLabel = "PID", description = "The JVM's process id.")
  private long pid;

  @Option(
      names = "--destination",
      required = true,
      paramLabel = "HOST:PORT",
      description = "The server to stall.")
  private String destination;

  @Option(
      names = "--for",
      defaultValue = "20s",
      paramLabel = "TIME",
      description = "How long it stalls, from 1s to 10m. The default is 20s.")
  private String length;

  @Override
  public Integer call() throws IOException {
    List<Address> servers = Peers.parse(destination);
    if (servers.size() > 1) {
      throw new IOException("a drill stalls one server; give --destination one host and port");
    }
    long nanos = Quantities.nanos(length.trim());
    if (nanos < SHORTEST || nanos > LONGEST) {
      throw new IOException("--for must be a time from 1s to 10m, with its unit, such as 20s");
    }
    PrintWriter out = command.commandLine().getOut();
    try (TargetJvm jvm = TargetJvm.attach(pid)) {
      if (!jvm.runsAgent()) {
        throw new IOException(
            "Seawall does not run in JVM " + pid + ", so it has no policy to prove");
      }
      Address server = servers.get(0);
      List<String> question = new ArrayList<>();
      Collections.addAll(question, Questions.DRILL, server.host, "" + server.port, "" + nanos);
      Connections.of(jvm.process()).listeningPorts.forEach(port -> question.add("" + port));
      try (Exchange exchange = jvm.open(question.toArray(new String[0]))) {
        confirmation.require(jvm.answer(exchange), "Stall it in JVM " + pid + "?", out);
        exchange.send(Collections.singletonList("go"));
        return follow(exchange, out);
      }
    }
  }

  private int follow(Exchange exchange, PrintWriter out) throws IOException {
    while (true) {
      List<String> message = exchange.receive(PATIENCE_MILLIS);
      if (message == null) {
        throw new IOException("JVM " + pid + " has ended or stopped before the drill's verdict");
      }
      String kind = message.remove(0);
      out.print(kind.equals(Drill.NEWS) ? "" : System.lineSeparator());
      message.forEach(line -> out.println(Text.printable(line)));
      out.flush();
      if (!kind.equals(Drill.NEWS)) {
        Result result = Result.valueOf(kind);
        return result == Result.PASS
            ? Commands.SUCCESS
            : result == Result.FAIL ? Commands.WARNING : Commands.FAILURE;
      }
    }
  }
}
