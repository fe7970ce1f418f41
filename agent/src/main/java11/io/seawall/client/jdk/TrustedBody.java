package io.seawall.client.jdk;

import io.seawall.jvm.JdkInternals;
import io.seawall.jvm.Privileged;
import io.seawall.jvm.log.Log;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.http.HttpResponse.BodySubscriber;
import org.jspecify.annotations.Nullable;

/**
 * The client marks its own subscribers as trusted not to block, and hands any other to a second
 * thread. That costs a fifth of a quick call, so a timed body is marked as trusted if the
 * subscriber that it wraps is.
 */
final class TrustedBody implements InvocationHandler {
  private static final @Nullable Class<?> MARK = findMark();
  private static final @Nullable Constructor<?> PROXY = MARK == null ? null : proxyFor(MARK);

  private final TimedBody body;

  private TrustedBody(TimedBody body) {
    this.body = body;
  }

  /** The body as the client is to see it. The mark is an internal interface, hence the proxy. */
  @SuppressWarnings("unchecked")
  static BodySubscriber<Object> keepingMark(TimedBody body) {
    Constructor<?> proxy = PROXY;
    if (proxy == null || MARK == null || !MARK.isInstance(body.application)) {
      return body;
    }
    try {
      return (BodySubscriber<Object>) proxy.newInstance(new TrustedBody(body));
    } catch (ReflectiveOperationException fault) {
      Log.fault("responses take longer", fault);
      return body;
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(method.getDeclaringClass() == MARK ? body.application : body, arguments);
    } catch (InvocationTargetException wrapped) {
      throw wrapped.getTargetException();
    }
  }

  private static @Nullable Class<?> findMark() {
    try {
      Class<?> mark =
          Privileged.reflect(() -> JdkAdapter.internal("ResponseSubscribers$TrustedSubscriber"));
      JdkInternals.openPackageOf(mark);
      return mark;
    } catch (ClassNotFoundException java11) {
      return null;
    } catch (ReflectiveOperationException | RuntimeException fault) {
      Log.fault("responses take longer", fault);
      return null;
    }
  }

  /** Found once, since that takes 1% of a quick call. */
  @SuppressWarnings("deprecation")
  private static @Nullable Constructor<?> proxyFor(Class<?> mark) {
    try {
      return Privileged.reflect(
          () -> {
            Class<?> type = Proxy.getProxyClass(mark.getClassLoader(), mark);
            JdkInternals.openPackageOf(type);
            Constructor<?> constructor = type.getConstructor(InvocationHandler.class);
            constructor.setAccessible(true);
            return constructor;
          });
    } catch (ReflectiveOperationException | RuntimeException fault) {
      Log.fault("responses take longer", fault);
      return null;
    }
  }
}
