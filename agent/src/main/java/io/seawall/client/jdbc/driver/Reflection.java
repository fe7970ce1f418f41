package io.seawall.client.jdbc.driver;

import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.Privileged;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reaches the members of drivers and pools, which the agent is not compiled against. */
public final class Reflection {
  private Reflection() {}

  /** Calls the method with this name that takes these arguments. On a class, a static one. */
  public static @Nullable Object call(@Nullable Object target, String name, Object... arguments)
      throws ReflectiveOperationException, SQLException {
    for (Class<?> type = typeOf(target); type != null; type = type.getSuperclass()) {
      for (Method method : Privileged.get(type::getDeclaredMethods)) {
        if (method.getName().equals(name) && takes(method, arguments)) {
          return invoke(
              JdkInternals.method(type, name, method.getParameterTypes()), target, arguments);
        }
      }
    }
    throw new NoSuchMethodException(name);
  }

  public static Field field(@Nullable Object owner, String name)
      throws ReflectiveOperationException {
    return JdkInternals.inheritedField(typeOf(owner), name);
  }

  static @Nullable Object get(@Nullable Object owner, String name)
      throws ReflectiveOperationException {
    return field(owner, name).get(owner);
  }

  /** A class of the library that this object is from. */
  static Class<?> classBeside(Object object, String name) throws ClassNotFoundException {
    return Class.forName(name, false, Privileged.loaderOf(object.getClass()));
  }

  private static @Nullable Class<?> typeOf(@Nullable Object target) {
    return target == null || target instanceof Class ? (Class<?>) target : target.getClass();
  }

  private static boolean takes(Method method, Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    boolean fits = types.length == arguments.length;
    for (int i = 0; fits && i < types.length; i++) {
      fits = types[i].isInstance(arguments[i]);
    }
    return fits;
  }

  private static @Nullable Object invoke(Method method, @Nullable Object target, Object[] arguments)
      throws ReflectiveOperationException, SQLException {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException wrapped) {
      throw unwrap(wrapped);
    }
  }

  /** The driver's own exception. Any other cause stays wrapped, and is thrown. */
  static SQLException unwrap(InvocationTargetException wrapped) throws InvocationTargetException {
    if (wrapped.getCause() instanceof SQLException) {
      return (SQLException) wrapped.getCause();
    }
    throw wrapped;
  }
}
