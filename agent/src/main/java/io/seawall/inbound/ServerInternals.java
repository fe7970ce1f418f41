package io.seawall.inbound;

import io.seawall.jvm.JdkInternals;
import org.jspecify.annotations.Nullable;

/** Reaches the parts of a server that its API hides. */
public final class ServerInternals {
  private ServerInternals() {}

  /** Follows a chain of fields, which may be private or inherited. */
  public static Object follow(Object start, String... names) throws ReflectiveOperationException {
    Object owner = start;
    for (String name : names) {
      owner = JdkInternals.get(JdkInternals.inheritedField(owner.getClass(), name), owner);
      if (owner == null) {
        throw new NoSuchFieldException(name);
      }
    }
    return owner;
  }

  public static void set(Object owner, String name, @Nullable Object value)
      throws ReflectiveOperationException {
    JdkInternals.set(JdkInternals.inheritedField(owner.getClass(), name), owner, value);
  }
}
