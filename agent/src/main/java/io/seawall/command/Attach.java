package io.seawall.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.lifecycle.Attachment;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import net.bytebuddy.agent.ByteBuddyAgent;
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
          + "  - calls that are already waiting stay as they are;\n"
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
    TargetProcess.requireAttachable(pid);
    List<String> answer = load();
    if (!answer.get(0).equals(Attachment.DONE)) {
      throw new IOException("not attached: " + String.join("; ", answer));
    }
    PrintWriter out = command.commandLine().getOut();
    out.println("Attached to " + pid + ": " + answer.get(1));
    answer.subList(2, answer.size()).forEach(out::println);
    out.println(LIMITS);
    return Commands.SUCCESS;
  }

  /** The answer alone counts, since a newer JDK takes Java 8's report of success for a failure. */
  private List<String> load() throws IOException {
    File jar = new File(System.getProperty("java.class.path").split(File.pathSeparator, -1)[0]);
    Path letter = Files.createTempFile("seawall-attach", ".txt").toAbsolutePath();
    List<String> question = Collections.singletonList(file.getAbsolutePath());
    String silence = "that JVM's stderr has the cause";
    try {
      Files.write(letter, question, UTF_8);
      try {
        ByteBuddyAgent.attach(jar.getAbsoluteFile(), Long.toString(pid), letter.toString());
      } catch (IllegalStateException failure) {
        silence = rootOf(failure).getMessage() + "; use a JDK, and a JVM that allows attaching";
      }
      List<String> answer = Files.readAllLines(letter, UTF_8);
      return answer.isEmpty() || answer.equals(question)
          ? Collections.singletonList(silence)
          : answer;
    } finally {
      Files.delete(letter);
    }
  }

  private static Throwable rootOf(Throwable failure) {
    return failure.getCause() == null ? failure : rootOf(failure.getCause());
  }
}
