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
  private final String text;

  final Class<?> owner;
  final MethodKey key;
  final Class<?> resultType;
  final boolean returnsAStage;
  final Role role;
  private final boolean isOfAnSshChannel;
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
    isOfAnSshChannel = key.isOfAnSshChannel();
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

  /** Runs it on this thread. */
  @Nullable Object run(
      MethodThread thread, @Nullable Object receiver, Object @Nullable [] arguments)
      throws Throwable {
    if (!isOfAnSshChannel || receiver == null || !thread.isTimed()) {
      return invoke(thread, receiver, arguments);
    }
    SshChannel outer = thread.sshChannel;
    SshChannel channel = new SshChannel(receiver, thread.watchdog().now());
    thread.sshChannel = channel;
    try {
      return invoke(thread, receiver, arguments);
    } catch (Throwable failure) {
      // Answers are left unread also where the blow hit a transfer's other end.
      if (thread.wasStoppedSince(channel.began)) {
        channel.close();
      }
      throw failure;
    } finally {
      thread.sshChannel = outer;
    }
  }

  /** Whether a timed method must know of it, although it has no permit of its own. */
  boolean isToBeFollowed(MethodThread thread) {
    return isOfAnSshChannel && thread.isTimed();
  }

  private @Nullable Object invoke(
      MethodThread thread, @Nullable Object receiver, Object @Nullable [] arguments)
      throws Throwable {
    thread.entering = text;
    try {
      return (Object) handle.invokeExact(receiver, arguments);
    } finally {
      thread.entering = null;
    }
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
