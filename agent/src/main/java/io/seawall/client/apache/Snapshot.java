package io.seawall.client.apache;

import io.seawall.jvm.JdkInternals;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one of the client's mutable objects, as the first attempt found them. The classes
 * that hold a login's state differ between versions, and none can copy itself.
 */
public final class Snapshot {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<List<Field>>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          try {
            for (Field field : JdkInternals.fieldsOf(type)) {
              if (!Modifier.isStatic(field.getModifiers())) {
                fields.add(JdkInternals.field(type, field.getName()));
              }
            }
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
          }
          return fields;
        }
      };

  private final Object owner;
  private final Map<Field, @Nullable Object> values = new HashMap<>();

  /** {@code type} is the client's own class, which the object may extend. */
  public Snapshot(Class<?> type, Object owner) {
    this.owner = owner;
    for (Field field : FIELDS.get(type)) {
      values.put(field, copy(JdkInternals.get(field, owner)));
    }
  }

  public void restore() {
    values.forEach((field, value) -> JdkInternals.set(field, owner, copy(value)));
  }

  /** The client takes the schemes that it has tried off their queue. */
  private static @Nullable Object copy(@Nullable Object value) {
    return value instanceof Queue ? new ArrayDeque<Object>((Queue<?>) value) : value;
  }
}
