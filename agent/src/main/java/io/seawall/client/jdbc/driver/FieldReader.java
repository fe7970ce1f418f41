package io.seawall.client.jdbc.driver;

import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import javax.sql.PooledConnection;

/** Finds what a wrapper holds by its fields, since {@code unwrap} could make it connect or lie. */
public final class FieldReader extends ClassValue<List<Field>> {
  /** WildFly's and Tomcat's pools keep a connection behind objects of their own types. */
  private static final List<String> WAYS_THROUGH_POOLS = Arrays.asList("mc", "next", "connection");

  static final FieldReader ALL = new FieldReader(field -> !field.getType().isPrimitive());
  public static final FieldReader STATEMENTS =
      new FieldReader(field -> holds(field, Statement.class));
  public static final FieldReader CONNECTIONS =
      new FieldReader(field -> holds(field, Connection.class));

  /** Includes generic fields, such as {@code C delegate}, whose type is erased to Object. */
  public static final FieldReader TOWARDS_CONNECTIONS =
      new FieldReader(
          field ->
              holds(field, Connection.class)
                  || holds(field, PooledConnection.class)
                  || (field.getType() == Object.class && field.getGenericType() != Object.class)
                  || (WAYS_THROUGH_POOLS.contains(field.getName())
                      && Pools.owns(field.getDeclaringClass().getName())));

  private final Predicate<Field> wanted;

  private FieldReader(Predicate<Field> wanted) {
    this.wanted = wanted;
  }

  /** The values that are not null. */
  public List<Object> valuesIn(Object owner) {
    List<Object> values = new ArrayList<>(2);
    for (Field field : get(owner.getClass())) {
      Object value = JdkInternals.get(field, owner);
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  @Override
  protected List<Field> computeValue(Class<?> owner) {
    List<Field> fields = new ArrayList<>();
    try {
      for (Class<?> type = owner;
          type != null && !OwnClasses.isJdk(Privileged.loaderOf(type));
          type = type.getSuperclass()) {
        for (Field field : JdkInternals.fieldsOf(type)) {
          if (!Modifier.isStatic(field.getModifiers()) && wanted.test(field)) {
            fields.add(JdkInternals.field(type, field.getName()));
          }
        }
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError optionalTypeIsAbsent) {
      // The fields that were found serve all the same.
    }
    return fields;
  }

  private static boolean holds(Field field, Class<?> type) {
    return type.isAssignableFrom(field.getType());
  }
}
