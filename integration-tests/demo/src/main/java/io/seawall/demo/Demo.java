package io.seawall.demo;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the shop twice against failing dependencies, prints both runs, and ends with a drill. */
public final class Demo {
  private static final Pattern REFUSAL = Pattern.compile("seawall: (breaker|bulkhead)");
  private static final String ROW = "%-26s| %-26s| %s%n";
  private static final String RULE = "-".repeat(26) + "+" + "-".repeat(27) + "+" + "-".repeat(25);

  private Demo() {}

  /** Takes the agent's jar and the policy file. */
  public static void main(String[] args) throws IOException, InterruptedException {
    String flag = "-javaagent:" + args[0] + "=" + args[1];
    System.out.println("\nRunning a small shop as it is, against dependencies that fail (20 s)...");
    List<List<String>> without = run(List.of());
    System.out.println("Running the same code with one flag and this policy file...\n");
    System.out.println(flag.indent(2));
    System.out.println(Files.readString(Path.of(args[1])).indent(2));
    List<List<String>> with = run(List.of(flag));

    System.out.printf(ROW, "", "Without Seawall", "With Seawall");
    for (int i = 0; i < Scenario.ALL.size(); i++) {
      Scenario scenario = Scenario.ALL.get(i);
      print(List.of(scenario.trouble(), scenario.load()), without.get(i), with.get(i));
    }
    System.exit(drill(args[0], flag));
  }

  /** Stalls a healthy service under load, and returns the command's exit status. */
  private static int drill(String jar, String flag) throws IOException, InterruptedException {
    try (SickServices services = new SickServices();
        ShopProcess shop = new ShopProcess(List.of(flag), services.url())) {
      shop.order("orders", 5000, 4);
      String words =
          "drill " + shop.pid() + " --destination " + services.address() + " --for 3s --yes";
      System.out.println("\nProving the policy for a healthy service, before it ever fails...\n");
      System.out.println("  java -jar " + jar + " " + words + "\n");
      List<String> command = new ArrayList<>(List.of(ShopProcess.JAVA, "-jar", jar));
      command.addAll(List.of(words.split(" ", -1)));
      return new ProcessBuilder(command).inheritIO().start().waitFor();
    }
  }

  /** Returns a few lines about each scenario. */
  private static List<List<String>> run(List<String> flags)
      throws IOException, InterruptedException {
    List<List<String>> summaries = new ArrayList<>();
    try (SickServices services = new SickServices();
        ShopProcess shop = new ShopProcess(flags, services.url())) {
      for (Scenario scenario : Scenario.ALL) {
        long start = System.nanoTime();
        List<String> endings = shop.play(scenario);
        String time = String.format(Locale.ROOT, "%.1f s", (System.nanoTime() - start) / 1e9);

        List<String> summary = new ArrayList<>();
        endings.stream()
            .collect(groupingBy(Demo::kind, LinkedHashMap::new, counting()))
            .forEach((kind, count) -> summary.add(count + " " + kind));
        int stuck = scenario.calls() - endings.size();
        summary.add(stuck > 0 ? stuck + " STILL STUCK at " + time : "done in " + time);
        if (scenario.calls() > 1) {
          summary.add(services.requestsTo(scenario.dependency()) + " reached the server");
        }
        summaries.add(summary);
      }
    }
    return summaries;
  }

  private static String kind(String ending) {
    Matcher refusal = REFUSAL.matcher(ending);
    return refusal.find() ? "refused by " + refusal.group(1) : ending.split(":", 2)[0];
  }

  private static void print(List<String> scenario, List<String> without, List<String> with) {
    System.out.println(RULE);
    int height = Math.max(scenario.size(), Math.max(without.size(), with.size()));
    for (int row = 0; row < height; row++) {
      System.out.printf(ROW, line(scenario, row), line(without, row), line(with, row));
    }
  }

  private static String line(List<String> lines, int row) {
    return row < lines.size() ? lines.get(row) : "";
  }
}
