package io.seawall.inbound;

import io.seawall.jvm.JdkInternals;
import java.lang.reflect.Field;

/** Reaches the parts of a server that its API hides. */
public final class ServerInternals {
  private ServerInternals() {}

  /** Follows a chain of fields, which may be private or inherited. */
  public static Object follow(Object start, String... names) throws ReflectiveOperationException {
    Object owner = start;
    for (String name : names) {
      owner = JdkInternals.get(field(owner.getClass(), name), owner);
      if (owner == null) {
        throw new NoSuchFieldException(name);
      }
    }
    return owner;
  }

  public static Field field(Class<?> owner, String name) throws ReflectiveOperationException {
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      for (Field field : JdkInternals.fieldsOf(type)) {
        if (field.getName().equals(name)) {
          return JdkInternals.field(type, name);
        }
      }
    }
    throw new NoSuchFieldException(name);
  }
}
