package io.seawall.client.okhttp.adapter;

import java.lang.reflect.Method;
import okhttp3.Dns;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** The getters that OkHttp has gained since 3.12, each with the answer that holds before it. */
final class LaterApi {
  private static final @Nullable Method IS_DUPLEX = find(RequestBody.class, "isDuplex");
  private static final @Nullable Method IS_ONE_SHOT = find(RequestBody.class, "isOneShot");
  private static final @Nullable Method DNS = find(Interceptor.Chain.class, "getDns");
  private static final @Nullable Method RETRIES =
      find(Interceptor.Chain.class, "getRetryOnConnectionFailure");

  private LaterApi() {}

  static boolean isDuplex(RequestBody body) {
    return Boolean.TRUE.equals(ask(IS_DUPLEX, body, false, true));
  }

  static boolean isOneShot(RequestBody body) {
    return Boolean.TRUE.equals(ask(IS_ONE_SHOT, body, false, true));
  }

  /** An interceptor may have replaced this setting of the client's, and the next. */
  static boolean usesSystemDns(Interceptor.Chain chain, OkHttpClient client) {
    return Dns.SYSTEM.equals(ask(DNS, chain, client.dns(), null));
  }

  static boolean retriesOnConnectionFailure(Interceptor.Chain chain, OkHttpClient client) {
    return Boolean.TRUE.equals(ask(RETRIES, chain, client.retryOnConnectionFailure(), false));
  }

  private static @Nullable Method find(Class<?> type, String name) {
    try {
      return type.getMethod(name);
    } catch (NoSuchMethodException tooOld) {
      return null;
    }
  }

  private static @Nullable Object ask(
      @Nullable Method getter, Object target, Object ifAbsent, @Nullable Object inDoubt) {
    try {
      return getter == null ? ifAbsent : getter.invoke(target);
    } catch (ReflectiveOperationException e) {
      return inDoubt;
    }
  }
}
