package io.seawall.it.reach.app.redis;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Calls by name, since the clients' signatures differ from one version to the next. */
final class Reflect {
  private Reflect() {}

  static Object make(String type, Object... arguments) throws Exception {
    for (Constructor<?> constructor : Class.forName(type).getConstructors()) {
      if (takes(constructor, arguments)) {
        try {
          return constructor.newInstance(arguments);
        } catch (InvocationTargetException e) {
          throw e.getCause() instanceof Exception ? (Exception) e.getCause() : e;
        }
      }
    }
    throw new NoSuchMethodException(type);
  }

  /** The receiver of a static method is its class. */
  static Object call(Object on, String name, Object... arguments) throws Exception {
    for (Method method : (on instanceof Class ? (Class<?>) on : on.getClass()).getMethods()) {
      if (method.getName().equals(name) && takes(method, arguments)) {
        method.setAccessible(true);
        try {
          return method.invoke(on, arguments);
        } catch (InvocationTargetException e) {
          throw e.getCause() instanceof Exception ? (Exception) e.getCause() : e;
        }
      }
    }
    throw new NoSuchMethodException(name);
  }

  private static boolean takes(Executable method, Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    boolean fits = types.length == arguments.length;
    for (int i = 0; fits && i < types.length; i++) {
      fits = MethodType.methodType(types[i]).wrap().returnType().isInstance(arguments[i]);
    }
    return fits;
  }
}
