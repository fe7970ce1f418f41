package io.seawall.command.scan;

import static java.util.stream.Collectors.joining;

import io.seawall.client.Clients;
import io.seawall.client.Frameworks;
import io.seawall.instrument.weave.OtherClient;
import io.seawall.instrument.weave.UncoveredClients;
import io.seawall.jvm.log.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import net.bytebuddy.jar.asm.ClassReader;

/** What a scan has found. */
public final class Inventory {
  private static final int MOST_UNREADABLE = 20;

  private final boolean listsLibraries;
  private final UncoveredClients uncoveredClients = new UncoveredClients(Clients.ALL);
  private final Map<String, List<String>> sitesByContainer = new TreeMap<>();
  private final Map<String, Map<String, Integer>> librarySites = new TreeMap<>();
  private final Map<String, Set<String>> uncovered = new TreeMap<>();
  private final List<String> unreadable = new ArrayList<>();
  private final Summary summary = new Summary();
  private long classes;

  public Inventory(boolean listsLibraries) {
    this.listsLibraries = listsLibraries;
  }

  public void add(String container, String entry, byte[] classFile) {
    try {
      ClassReader reader = new ClassReader(classFile);
      OtherClient client = uncoveredClients.of(reader.getClassName());
      if (client == null) {
        client = uncoveredClients.usedBy(reader.getClassName(), classFile);
      }
      if (client != null) {
        uncovered.computeIfAbsent(client.name, key -> new TreeSet<>()).add(container);
        summary.addClient(client);
      }
      String name = reader.getClassName().replace('/', '.');
      reader.accept(
          new SiteFinder(name, (api, site) -> found(container, name, api, site)),
          ClassReader.SKIP_FRAMES);
      classes++;
    } catch (RuntimeException damaged) {
      if (unreadable.size() < MOST_UNREADABLE) {
        unreadable.add(
            Text.printable(
                container + ": " + entry + " is damaged or for a newer Java, and was left out"));
      }
    }
  }

  /** The first few classes that could not be read, as messages. */
  public List<String> unreadable() {
    return unreadable;
  }

  public String text() {
    List<String> lines = new ArrayList<>();
    lines.add("Read " + classes + (classes == 1 ? " class." : " classes."));
    lines.addAll(summary.lines());
    heading(lines, "Remote call sites", sitesByContainer);
    sitesByContainer.forEach(
        (container, sites) -> {
          lines.add("  " + container);
          sites.forEach(site -> lines.add("    " + site));
        });
    if (!listsLibraries) {
      heading(lines, "Sites in well-known libraries, which policies match as well", librarySites);
      librarySites.forEach(
          (container, counts) ->
              lines.add(
                  "  "
                      + container
                      + ": "
                      + counts.entrySet().stream()
                          .map(count -> count.getKey() + " (" + count.getValue() + ")")
                          .collect(joining(", "))));
    }
    heading(lines, "Where the clients are that a policy must name", uncovered);
    uncovered.forEach(
        (client, containers) -> lines.add("  " + client + ", in " + String.join(", ", containers)));
    return lines.stream().map(line -> Text.printable(line) + "\n").collect(joining());
  }

  private void found(String container, String className, String api, String site) {
    summary.addSite(api, Frameworks.includes(className));
    if (listsLibraries || !Frameworks.includes(className)) {
      sitesByContainer.computeIfAbsent(container, key -> new ArrayList<>()).add(site);
    } else {
      librarySites.computeIfAbsent(container, key -> new TreeMap<>()).merge(api, 1, Integer::sum);
    }
  }

  private static void heading(List<String> lines, String heading, Map<String, ?> content) {
    lines.add("");
    lines.add(heading + (content.isEmpty() ? ": none" : ":"));
  }
}
