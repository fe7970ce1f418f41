package io.seawall.instrument.hook;

import static java.util.Objects.requireNonNull;

import io.seawall.jvm.JdkInternals;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Calls a method that no class of ours has the right to name. */
final class ReflectiveInvoker extends Invoker {
  private final Method method;

  ReflectiveInvoker(Hook hook, Class<?> owner) throws ReflectiveOperationException {
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      for (Method declared : type.getDeclaredMethods()) {
        if (declared.getName().equals(hook.name)
            && Type.getMethodDescriptor(declared).equals(hook.descriptor)) {
          method = JdkInternals.method(type, hook.name, declared.getParameterTypes());
          return;
        }
      }
    }
    throw new NoSuchMethodException(hook.name);
  }

  @Override
  public @Nullable Object invoke(Object receiver, Object[] arguments) throws Throwable {
    try {
      return method.invoke(receiver, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
