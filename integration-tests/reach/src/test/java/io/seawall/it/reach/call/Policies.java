package io.seawall.it.reach.call;

import io.seawall.it.reach.app.call.Shapes;
import java.util.List;
import java.util.stream.Stream;

/** Policies for the methods of the application's classes. */
final class Policies {
  private Policies() {}

  /** Each of the methods is {@code Class#method} without the package, and the first is the name. */
  static String of(String keys, String... methods) {
    String prefix = "'" + Shapes.class.getPackageName() + ".";
    List<String> patterns = Stream.of(methods).map(method -> prefix + method + "'").toList();
    return "{name: '%s', match: {call: %s}, %s}".formatted(methods[0], patterns, keys);
  }

  static String file(String... policies) {
    return "policies: " + List.of(policies) + "\n";
  }
}
