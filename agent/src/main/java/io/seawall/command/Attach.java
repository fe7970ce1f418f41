package io.seawall.command;

import io.seawall.lifecycle.Questions;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "attach",
    description = {
      "Protects a JVM that is already running, until it ends.",
      "Run it as the same user and in the same container, with a JDK."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Attach implements Callable<Integer> {
  private static final String LIMITS =
      "Until a restart with -javaagent:\n"
          + "  - connections that are already open are ended through the JDBC API alone, which some drivers ignore on a dead network;\n"
          + "  - calls that are already waiting stay as they are, unless you release them;\n"
          + "  - a loop that is already running is protected only inside the client that it calls.";

  @Spec private CommandSpec command;

  @Parameters(index = "0", paramLabel = "PID", description = "The JVM's process id.")
  private long pid;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "The policy file. It is reloaded when it changes.")
  private File file;

  @Override
  public Integer call() throws InvalidPolicyException, IOException {
    PolicyReader.read(file);
    List<String> answer;
    try (TargetJvm jvm = TargetJvm.attach(pid)) {
      answer = jvm.ask(Questions.ATTACH, file.getAbsolutePath());
    } catch (IOException e) {
      throw new IOException("not attached: " + e.getMessage(), e);
    }
    PrintWriter out = command.commandLine().getOut();
    out.println("Attached to " + pid + ": " + answer.get(0));
    answer.subList(1, answer.size()).forEach(out::println);
    out.println(LIMITS);
    return Commands.SUCCESS;
  }
}
