package io.seawall.client.method;

import io.seawall.guard.Role;
import io.seawall.instrument.hook.MethodKey;
import io.seawall.jvm.JdkInternals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The very code that was hooked, whatever overrides it. */
final class RealMethod {
  /** Methods that give something back. To reject one under a wildcard would leak that. */
  private static final List<String> RELEASING =
      Arrays.asList(
          ("abort cancel close destroy disconnect dispose exit logoff logout quit release rollback"
                  + " shutdown stop unlock")
              .split(" ", -1));

  /** The constant in its prologue. */
  final String text;

  final Class<?> owner;
  final MethodKey key;
  final Class<?> resultType;
  final boolean returnsAStage;
  final Role role;
  private final MethodHandle handle;

  RealMethod(Class<?> owner, MethodKey key, String text, boolean spelledOut)
      throws ReflectiveOperationException {
    this.text = text;
    this.owner = owner;
    this.key = key;
    MethodType type = MethodType.fromMethodDescriptorString(key.descriptor, owner.getClassLoader());
    resultType = type.returnType();
    returnsAStage = CompletionStage.class.isAssignableFrom(resultType);
    role = !spelledOut && tidiesUp(key) ? Role.UPKEEP : Role.CALL;
    MethodHandles.Lookup lookup =
        (MethodHandles.Lookup)
            JdkInternals.field(MethodHandles.Lookup.class, "IMPL_LOOKUP").get(null);
    MethodHandle direct =
        key.isStatic()
            ? MethodHandles.dropArguments(
                lookup.findStatic(owner, key.name, type).asFixedArity(), 0, Object.class)
            : lookup.findSpecial(owner, key.name, type, owner).asFixedArity();
    handle =
        direct
            .asType(MethodType.genericMethodType(type.parameterCount() + 1))
            .asSpreader(Object[].class, type.parameterCount());
  }

  @Nullable Object invoke(@Nullable Object receiver, Object @Nullable [] arguments)
      throws Throwable {
    return (Object) handle.invokeExact(receiver, arguments);
  }

  /**
   * {@code closeQuietly} does, and so does the {@code isConnected} that comes before it. {@code
   * cancelOrder} is a call like any.
   */
  private static boolean tidiesUp(MethodKey key) {
    return key.name.matches("is(Connected|Closed|Open)")
        || RELEASING.contains(
            key.name.replaceFirst("(Quietly|Now|Async|All|Connections?|Session)$", ""));
  }

  @Override
  public String toString() {
    return owner.getName() + "#" + key.name;
  }
}
