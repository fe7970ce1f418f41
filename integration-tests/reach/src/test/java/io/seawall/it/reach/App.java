package io.seawall.it.reach;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.seawall.it.reach.app.Application;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Tier;
import io.seawall.it.support.rig.ForkedApplication;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A forked {@link Application}. */
public final class App extends ForkedApplication {
  /** For {@code @MethodSource}. */
  public static final String JDKS = "io.seawall.it.reach.App#jdks";

  private final AtomicInteger ids = new AtomicInteger();
  private final Map<String, CompletableFuture<Answer>> waiting = new ConcurrentHashMap<>();

  /** With no agent if the policy is null. */
  public App(Jvm jvm, String policy) throws IOException {
    super(jvm, policy);
  }

  /** Add the client's jars to it. */
  public static Jvm jvm(int jdk) {
    return Jvm.of(Application.class).on(Jdk.of(jdk));
  }

  /** The oldest and the newest in the full tier, and otherwise the one that runs the build. */
  public static Stream<Integer> jdks() {
    return Tier.isFull() ? Stream.of(8, 25) : Stream.of(Jdk.current().version());
  }

  public Answer run(Class<?> type, String method, Object... words) {
    return start(type, method, words).join();
  }

  public CompletableFuture<Answer> start(Class<?> type, String method, Object... words) {
    String id = "" + ids.incrementAndGet();
    CompletableFuture<Answer> answer = new CompletableFuture<>();
    waiting.put(id, answer);
    StringBuilder line = new StringBuilder(id + "\t" + type.getName() + "\t" + method);
    Stream.of(words).forEach(word -> line.append('\t').append(word));
    sendLine(line.toString());
    return answer.orTimeout(60, SECONDS);
  }

  @Override
  protected void deliver(String line) {
    String[] parts = line.split("\t", -1);
    List<String> types = parts[3].isEmpty() ? List.of() : List.of(parts[3].split(",", -1));
    waiting
        .remove(parts[0])
        .complete(
            new Answer(Long.parseLong(parts[1]), Boolean.parseBoolean(parts[2]), types, parts[4]));
  }

  @Override
  protected void ended(Throwable cause) {
    waiting.values().forEach(answer -> answer.completeExceptionally(cause));
  }
}
