package io.seawall.command.scan;

import io.seawall.instrument.weave.OtherClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The first screen of a scan: each client that was found, under the match that covers it. */
final class Summary {
  private static final int WIDTH = 100;
  private static final String BY_HOST = "host";
  private static final String INDENT = "    ";

  /** By client, the sites outside the well-known libraries. */
  private final Map<String, Integer> ownSites = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Map<String, OtherClient> others = new HashMap<>();

  Summary() {
    OtherClient.ALL.forEach(client -> others.put(client.name, client));
  }

  void addSite(String client, boolean inALibrary) {
    ownSites.merge(client, inALibrary ? 0 : 1, Integer::sum);
  }

  void addClient(OtherClient client) {
    others.put(client.name, client);
    ownSites.putIfAbsent(client.name, 0);
  }

  List<String> lines() {
    Map<String, List<String>> byProtocol = new TreeMap<>();
    List<String> byPattern = new ArrayList<>();
    List<String> byOwnMethod = new ArrayList<>();
    ownSites.forEach(
        (name, sites) -> {
          OtherClient client = others.get(name);
          String label = sites == 0 ? name : name + " (" + sites + ")";
          if (client != null && client.needsAMethodAroundIt()) {
            byOwnMethod.add(label);
          } else if (client != null && !client.patterns.isEmpty()) {
            byPattern.add("  " + client.match());
            byPattern.add(INDENT + label);
          } else {
            String match = client == null ? BY_HOST : client.match();
            byProtocol.computeIfAbsent(match, key -> new ArrayList<>()).add(label);
          }
        });
    List<String> lines = new ArrayList<>();
    lines.add("");
    lines.add(
        ownSites.isEmpty()
            ? "Clients: none"
            : "Clients, by what a policy's match needs. A number counts the sites in your own code.");
    byProtocol.forEach((match, clients) -> addWrapped(lines, match, clients));
    lines.addAll(byPattern);
    if (!byOwnMethod.isEmpty()) {
      addWrapped(lines, "call: \"your.Class#method\", around each use of", byOwnMethod);
    }
    return lines;
  }

  private static void addWrapped(List<String> lines, String match, List<String> clients) {
    lines.add("  " + match);
    StringBuilder line = new StringBuilder(INDENT);
    for (int i = 0; i < clients.size(); i++) {
      String client = clients.get(i) + (i + 1 < clients.size() ? ", " : "");
      if (line.length() + client.length() > WIDTH) {
        lines.add(INDENT + line.toString().trim());
        line.setLength(INDENT.length());
      }
      line.append(client);
    }
    lines.add(line.toString());
  }
}
