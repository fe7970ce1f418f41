package io.seawall.command;

import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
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

  @Parameters(index = "1", paramLabel = "URL", description = "An http, https or jdbc URL.")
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
    URL http = url.regionMatches(true, 0, "jdbc:", 0, 5) ? null : httpUrl();
    Destination destination =
        http == null
            ? Destination.jdbc(url)
            : Destination.http(http.getProtocol(), http.getHost(), http.getPort());
    PrintWriter out = command.commandLine().getOut();
    out.println(
        "Destination: "
            + destination
            + (destination.recognised ? "" : " (" + destination.whatIsMissed() + ")"));
    for (Policy policy : policies.policies) {
      String key =
          policy.match.failedKey(destination, method, http == null ? "" : http.getPath(), callers);
      if (key == null) {
        out.println("Policy '" + policy.name + "' matches:");
        out.print(policy.canonicalText);
        out.println(WorstCase.of(policy, destination.protocol));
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
  private URL httpUrl() throws IOException {
    String advice =
        "the URL cannot be read; write it as http://host/path, https://host/path or jdbc:...";
    try {
      URL parsed = new URL(url);
      if (parsed.getProtocol().matches("https?") && !parsed.getHost().isEmpty()) {
        return parsed;
      }
    } catch (MalformedURLException e) {
      throw new IOException(advice, e);
    }
    throw new IOException(advice);
  }
}
