package io.seawall.policy.yaml;

import io.seawall.policy.Mode;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.yaml.snakeyaml.nodes.Node;

/**
 * Reads a policy file. This runs before {@code main}, so it must not start java.util.logging or
 * java.nio.file, which the application may yet configure.
 */
public final class PolicyReader {
  private static final int LARGEST_FILE = 3 * 1024 * 1024;

  private final Findings findings;
  private final SettingsReader reader;
  private final Contradictions contradictions;

  private PolicyReader(String fileName, Map<String, String> environment) {
    findings = new Findings(fileName);
    reader = new SettingsReader(findings, environment);
    contradictions = new Contradictions(findings);
  }

  public static PolicyFile read(File file) throws InvalidPolicyException {
    PolicyReader reader = new PolicyReader(file.getPath(), System.getenv());
    return reader.policies(reader.text(file));
  }

  /** Reads text as if it were a file named policies.yaml. */
  public static PolicyFile parse(String text) throws InvalidPolicyException {
    return parse(text, System.getenv());
  }

  static PolicyFile parse(String text, Map<String, String> environment)
      throws InvalidPolicyException {
    return new PolicyReader("policies.yaml", environment).policies(text);
  }

  private String text(File file) throws InvalidPolicyException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream in = new FileInputStream(file)) {
      byte[] buffer = new byte[8192];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        bytes.write(buffer, 0, count);
        refuseOversize(bytes.size());
      }
    } catch (IOException e) {
      if (file.isDirectory()) {
        throw findings.fatal(1, 1, "this is a directory", "name the policy file in it");
      }
      throw file.exists()
          ? findings.fatal(1, 1, "cannot read " + e.getMessage(), "let this process's user read it")
          : findings.fatal(
              1,
              1,
              "there is no such file",
              "create " + file.getAbsolutePath() + " or correct the path");
    }
    return new String(bytes.toByteArray(), StandardCharsets.UTF_8);
  }

  private void refuseOversize(int size) throws InvalidPolicyException {
    if (size > LARGEST_FILE) {
      throw findings.fatal(
          1,
          1,
          "the file is larger than 3 MiB",
          "check that it is a policy file, or shorten it with defaults and wildcards");
    }
  }

  private PolicyFile policies(String text) throws InvalidPolicyException {
    refuseOversize(text.length());
    Node root = Document.compose(text.startsWith("\ufeff") ? text.substring(1) : text, findings);
    Setting written = reader.read(Keys.FILE, root);
    if (written == null) {
      findings.throwErrors();
    }
    Setting file = Setting.builtIn(Keys.FILE).overriddenBy(Objects.requireNonNull(written));
    List<Setting> merged = mergedPolicies(written, file, root);
    findings.throwErrors();

    Mode ceiling = Policies.mode(file);
    Risks risks = new Risks(findings);
    List<Policy> policies = new ArrayList<>();
    for (Setting setting : merged) {
      Policy policy = Policies.of(setting, ceiling);
      risks.check(setting, policy, setting.nodeOr(root));
      policies.add(policy);
    }
    if (policies.isEmpty()) {
      findings.warn(
          root,
          "there are no policies, so no call is protected",
          "add one; defaults match no call by themselves");
    }
    return new PolicyFile(ceiling, policies, findings.warnings());
  }

  private List<Setting> mergedPolicies(Setting written, Setting file, Node root)
      throws InvalidPolicyException {
    Setting inherited = Setting.builtIn(Keys.POLICIES);
    Setting defaults = written.find("defaults");
    if (defaults != null) {
      contradictions.checkWritten(defaults);
      inherited = inherited.overriddenBy(defaults);
    }
    List<Setting> merged = new ArrayList<>();
    for (Setting own : reader.items(file.get("policies"))) {
      contradictions.checkWritten(own);
      Setting policy = inherited.overriddenBy(own);
      contradictions.checkComplete(policy, root);
      merged.add(policy);
    }
    return merged;
  }
}
