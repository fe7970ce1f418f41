package io.seawall.inbound;

import io.seawall.jvm.JdkInternals;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reaches the parts of a server that its API hides. */
public final class ServerInternals {
  /** A look-up takes microseconds, and a server that sheds load has none to spare. */
  private static final ClassValue<Map<String, Field>> FIELDS =
      new ClassValue<Map<String, Field>>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private ServerInternals() {}

  public static Field field(Object owner, String name) throws ReflectiveOperationException {
    Map<String, Field> known = FIELDS.get(owner.getClass());
    Field field = known.get(name);
    if (field == null) {
      field = JdkInternals.inheritedField(owner.getClass(), name);
      known.put(name, field);
    }
    return field;
  }

  /** Follows a chain of fields, which may be private or inherited. */
  public static Object follow(Object start, String... names) throws ReflectiveOperationException {
    Object owner = start;
    for (String name : names) {
      owner = JdkInternals.get(field(owner, name), owner);
      if (owner == null) {
        throw new NoSuchFieldException(name);
      }
    }
    return owner;
  }

  public static void set(Object owner, String name, @Nullable Object value)
      throws ReflectiveOperationException {
    JdkInternals.set(field(owner, name), owner, value);
  }
}
