package io.seawall.command;

import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.File;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = {
      "Validates a policy file and prints each policy with its defaults filled in.",
      "Equivalent files print the same. Errors and warnings go to stderr."
    },
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:The file is valid.",
      "1:It has a warning, and --strict was given.",
      "2:It is missing or invalid."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Check implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(paramLabel = "FILE", description = "The policy file.")
  private File file;

  @Option(names = "--strict", description = "Fail on a warning too.")
  private boolean strict;

  @Override
  public Integer call() throws InvalidPolicyException {
    PolicyFile policies = PolicyReader.read(file);
    PrintWriter out = command.commandLine().getOut();
    out.print("mode: " + policies.mode.word() + "\n" + policies.outputs.canonicalText);
    out.print(policies.policies.isEmpty() ? "policies: []\n" : "policies:\n");
    for (Policy policy : policies.policies) {
      policy.canonicalText.printTo(out);
    }
    out.print(policies.inbound.isEmpty() ? "" : "inbound:\n");
    for (InboundPolicy inbound : policies.inbound) {
      inbound.limits.canonicalText.printTo(out);
    }
    out.flush();
    policies.warnings.forEach(command.commandLine().getErr()::println);
    return strict && !policies.warnings.isEmpty() ? Commands.WARNING : Commands.SUCCESS;
  }
}
