package io.seawall.policy.yaml;

import io.seawall.policy.InboundPolicy;
import io.seawall.policy.Mode;
import io.seawall.policy.Outputs;
import io.seawall.policy.PageAccess;
import io.seawall.policy.Policy;
import io.seawall.policy.PolicyFile;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/**
 * Reads a policy file. This runs before {@code main}, so it must not start java.util.logging or
 * java.nio.file, which the application may yet configure.
 */
public final class PolicyReader {
  static final int LARGEST_FILE = 3 * 1024 * 1024;

  private final String fileName;
  private final Findings findings;
  private final SettingsReader reader;
  private final Mode outerCeiling;

  private PolicyReader(String fileName, Map<String, String> environment, Mode outerCeiling) {
    this.fileName = fileName;
    findings = new Findings(fileName);
    reader = new SettingsReader(findings, environment);
    this.outerCeiling = outerCeiling;
  }

  public static PolicyFile read(File file) throws InvalidPolicyException {
    return read(file, bytesOf(file), Mode.ENFORCE);
  }

  /** Reads a file's bytes, with every mode capped by one from outside the file. */
  public static PolicyFile read(File file, byte[] bytes, Mode ceiling)
      throws InvalidPolicyException {
    return new PolicyReader(file.getPath(), System.getenv(), ceiling)
        .policies(new String(bytes, StandardCharsets.UTF_8));
  }

  /** Reads text as if it were a file named policies.yaml. */
  public static PolicyFile parse(String text) throws InvalidPolicyException {
    return parse(text, System.getenv());
  }

  static PolicyFile parse(String text, Map<String, String> environment)
      throws InvalidPolicyException {
    return new PolicyReader("policies.yaml", environment, Mode.ENFORCE).policies(text);
  }

  public static byte[] bytesOf(File file) throws InvalidPolicyException {
    Findings findings = new Findings(file.getPath());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream in = new FileInputStream(file)) {
      byte[] buffer = new byte[8192];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        bytes.write(buffer, 0, count);
        refuseOversize(bytes.size(), findings);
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
    return bytes.toByteArray();
  }

  private static void refuseOversize(int size, Findings findings) throws InvalidPolicyException {
    if (size > LARGEST_FILE) {
      throw findings.fatal(
          1,
          1,
          "the file is larger than 3 MiB",
          "check that it is a policy file, or shorten it with defaults and wildcards");
    }
  }

  private PolicyFile policies(String text) throws InvalidPolicyException {
    refuseOversize(text.length(), findings);
    Node root = Document.compose(text.startsWith("\ufeff") ? text.substring(1) : text, findings);
    Setting written = reader.read(Keys.FILE, root);
    if (written == null) {
      findings.throwErrors();
    }
    Setting file = Setting.builtIn(Keys.FILE).overriddenBy(Objects.requireNonNull(written));
    // A refused mode has no value, and then no policy is built.
    Mode ceiling = findings.hasErrors() ? outerCeiling : Policies.mode(file).cappedBy(outerCeiling);
    FleetSection fleet = new FleetSection(file.get("fleet"), root, findings);

    // One at a time, since a policy's settings take many times the memory of the policy.
    List<Policy> policies = new ArrayList<>();
    Items items = new Items(file.get("policies"), written.find("defaults"), fleet, root);
    for (Setting setting = items.next(); setting != null; setting = items.next()) {
      Policy policy = Policies.of(setting, Objects.requireNonNull(items.own), ceiling);
      items.risks.check(setting, policy, setting.nodeOr(root));
      fleet.warnOfSmallBulkhead(setting, policy, root);
      policies.add(policy);
    }
    List<InboundPolicy> inbound = new ArrayList<>();
    AsWritten asWritten = new AsWritten();
    items = new Items(file.get("inbound"), null, fleet, root);
    for (Setting setting = items.next(); setting != null; setting = items.next()) {
      InboundPolicy policy = Policies.inbound(setting, ceiling);
      items.risks.check(setting, policy, setting.nodeOr(root));
      inbound.add(policy);
      asWritten.addInbound(Objects.requireNonNull(items.own));
    }
    LogTarget.check(file, fileName, findings);
    findings.throwErrors();

    Outputs outputs = Policies.outputs(file, fleet);
    if (outputs.page == PageAccess.PUBLIC && outputs.metrics == null) {
      findings.warn(
          file.get("status-page").nodeOr(root),
          "there is no status page without the metrics port",
          "add metrics: 0.0.0.0:9464");
    }
    if (policies.isEmpty() && inbound.isEmpty() && !outputs.any()) {
      findings.warn(
          root,
          "there are no policies, so no call is protected",
          "add one; defaults match no call by themselves");
    }
    return new PolicyFile(
        ceiling,
        policies,
        inbound,
        outputs,
        fleet.settings,
        asWritten.withOutputsOf(written),
        findings.warnings());
  }

  /** Reads the policies of one list, and merges each with what it inherits. */
  private final class Items {
    final Risks risks = new Risks(findings);

    /** The last one as it was written. */
    @Nullable Setting own;

    private final Contradictions contradictions = new Contradictions(findings);
    private final Iterator<Node> nodes;
    private final Setting inherited;
    private final FleetSection fleet;
    private final Node root;

    Items(Setting list, @Nullable Setting defaults, FleetSection fleet, Node root)
        throws InvalidPolicyException {
      this.fleet = fleet;
      this.root = root;
      Setting builtIn = Setting.builtIn(list.key);
      if (defaults != null) {
        contradictions.checkWritten(defaults);
      }
      inherited = defaults == null ? builtIn : builtIn.overriddenBy(defaults);
      nodes = reader.items(list).iterator();
    }

    /** Null after the last. Once the file has an error, the rest are only checked for more. */
    @Nullable Setting next() {
      while (nodes.hasNext() && !findings.isFull()) {
        own = reader.item(inherited.key, nodes.next());
        if (own != null) {
          contradictions.checkWritten(own);
          Setting policy = ImpliedValues.addTo(inherited.overriddenBy(own));
          contradictions.checkComplete(policy, root);
          fleet.checkScopes(policy, root);
          if (!findings.hasErrors()) {
            return policy;
          }
        }
      }
      return null;
    }
  }
}
