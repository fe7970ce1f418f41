package io.seawall.demo;

import java.util.List;

/** What goes wrong with one of the shop's dependencies, and how the shop calls it. */
record Scenario(String dependency, int calls, int threads, String trouble, String load) {
  static final List<Scenario> ALL =
      List.of(
          new Scenario("stock", 1, 1, "A service hangs", "1 call, JDK HttpClient"),
          new Scenario("prices", 30, 1, "A service fails 1 in 3", "30 calls, JDK HttpClient"),
          new Scenario("reviews", 20, 1, "A service dies mid-call", "20 calls, OkHttp"),
          new Scenario("search", 20, 20, "Threads pile up on a hang", "20 calls at once, OkHttp"),
          new Scenario("reports", 1, 1, "A query runs away", "1 query, JDBC on H2"));
}
