package io.seawall.client;

import io.seawall.jvm.JdkInternals;
import java.lang.reflect.Field;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A private field of the client's objects, by the first of its names that a class has. */
public final class NamedField extends ClassValue<Optional<Field>> {
  private final String[] names;

  public NamedField(String... names) {
    this.names = names;
  }

  /** Null if there is no such field. */
  public @Nullable Object of(@Nullable Object owner) {
    Field field = owner == null ? null : get(owner.getClass()).orElse(null);
    return owner == null || field == null ? null : JdkInternals.get(field, owner);
  }

  public void set(Object owner, Object value) {
    get(owner.getClass()).ifPresent(field -> JdkInternals.set(field, owner, value));
  }

  @Override
  protected Optional<Field> computeValue(Class<?> type) {
    for (String name : names) {
      try {
        return Optional.of(JdkInternals.inheritedField(type, name));
      } catch (ReflectiveOperationException absent) {
        // It may have the next name.
      }
    }
    return Optional.empty();
  }
}
