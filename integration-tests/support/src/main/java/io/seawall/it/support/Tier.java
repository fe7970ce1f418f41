package io.seawall.it.support;

import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How much a run covers. {@code mvn verify} runs the tests marked {@link Contract}, on the newest
 * version of each client and on the JDK that runs the build. {@code -Pfull} runs everything.
 */
public final class Tier {
  private Tier() {}

  public static boolean isFull() {
    return !"contract".equals(System.getProperty("tier"));
  }

  /** All of them in the full tier, and otherwise only those that belong to the contract. */
  public static <T> Stream<T> select(Stream<T> all, Predicate<T> inContract) {
    return isFull() ? all : all.filter(inContract);
  }
}
