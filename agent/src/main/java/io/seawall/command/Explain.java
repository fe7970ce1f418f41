package io.seawall.command;

import static java.util.stream.Collectors.toList;

import io.seawall.jvm.log.Text;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.destination.Protocol;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "explain",
    description =
        "Says which policy a call gets, why the earlier ones do not match, and the longest that the call can wait.",
    footer =
        "%nExample:%n  explain policies.yaml https://api.internal/orders --class com.acme.Billing")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Explain implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(index = "0", paramLabel = "FILE", description = "The policy file.")
  private File file;

  @Parameters(
      index = "1",
      paramLabel = "URL",
      description = "An ${COMPLETION-CANDIDATES} URL.",
      completionCandidates = Schemes.class)
  private String url;

  @Option(
      names = "--class",
      paramLabel = "NAME",
      description = "A class on the caller's stack, with its package. May be repeated.")
  private List<String> callers = new ArrayList<>();

  @Option(names = "--method", paramLabel = "M", description = "The HTTP method (default: GET).")
  private String method = "GET";

  @Override
  public Integer call() throws InvalidPolicyException, IOException {
    PolicyFile policies = PolicyReader.read(file);
    Destination destination = destination();
    String pathOrNone = destination.protocol.pathOf(url);
    PrintWriter out = command.commandLine().getOut();
    out.println(
        "Destination: "
            + destination
            + (destination.recognised ? "" : " (" + destination.whatIsMissed() + ")"));
    for (Policy policy : policies.policies) {
      String key = policy.match.failedKey(destination, method, pathOrNone, callers);
      if (key == null) {
        out.println("Policy '" + policy.name + "' matches:");
        policy.canonicalText.printTo(out);
        out.println(
            WorstCase.of(policy.forProtocol(destination.protocol), destination, pathOrNone));
        return Commands.SUCCESS;
      }
      boolean unasked = key.equals("class") && callers.isEmpty();
      out.println(
          "Not '"
              + policy.name
              + "': "
              + (unasked
                  ? "it needs a calling class, and no --class was given"
                  : "its " + key + " does not match"));
    }
    out.println("No policy matches, so the call is left alone.");
    return Commands.SUCCESS;
  }

  /** The error does not repeat the URL, which may hold a password. */
  private Destination destination() throws IOException {
    for (Protocol protocol : Protocol.all()) {
      Destination destination = protocol.destinationOf(url);
      if (destination != null) {
        return destination;
      }
    }
    throw new IOException("the URL cannot be read; write it as " + oneOf(each -> each.urlForms));
  }

  private static String oneOf(Function<Protocol, List<String>> choices) {
    return Text.oneOf(Protocol.all().stream().map(choices).flatMap(List::stream).collect(toList()));
  }

  /** How picocli lets a help text hold something that is not a constant. */
  static final class Schemes implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Collections.singleton(oneOf(Protocol::schemes)).iterator();
    }
  }
}
