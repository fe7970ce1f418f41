package io.seawall.client.apacheasync;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The headers that interceptors gave a call's first attempt. They ran on the caller's thread, and
 * may have found a login or a tenant there, which the thread of a retry lacks.
 *
 * @param <H> the client's header
 */
public abstract class AddedHeaders<H> {
  private static final String COOKIE = "Cookie";

  private @Nullable Object route;
  private H @Nullable [] before;
  private volatile H @Nullable [] after;

  protected abstract String nameOf(H header);

  protected final boolean isNoted() {
    return after != null;
  }

  /** Whether the first attempt took this route. Its logins are for no other host. */
  public final boolean areFor(Object taken) {
    return isNoted() && taken.equals(route);
  }

  protected final void note(Object taken, H[] given, H[] prepared) {
    route = taken;
    before = given;
    after = prepared;
  }

  /** A retry's own cookies stand, since the client's store may have newer ones. */
  protected final void restore(Predicate<String> has, Consumer<String> remove, Consumer<H> add) {
    H[] prepared = after;
    if (prepared == null || before == null) {
      return;
    }
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<H> given = Arrays.asList(before);
    for (H header : prepared) {
      if (!given.contains(header)) {
        names.add(nameOf(header));
      }
    }
    if (has.test(COOKIE)) {
      names.remove(COOKIE);
    }
    names.forEach(remove);
    for (H header : prepared) {
      if (names.contains(nameOf(header))) {
        add.accept(header);
      }
    }
  }
}
