package io.seawall.it.http.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.concurrent.locks.LockSupport;
import okhttp3.Call;
import okhttp3.Dns;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.BufferedSource;

/** The things that applications do in OkHttp's interceptors. "interceptor" names one. */
final class OkHttpInterceptor {
  private static final MediaType TEXT = MediaType.get("text/plain");
  private static final Object TOKEN_LOCK = new Object();

  private OkHttpInterceptor() {}

  static Response intercept(Interceptor.Chain chain) throws IOException {
    Job job = chain.request().tag(Job.class);
    job.interceptRequest();
    try {
      if (!job.order.flag("cached")) {
        return inspect(proceed(chain, job), job);
      }
    } catch (IOException e) {
      if (!job.worksOffline()) {
        throw e;
      }
    }
    Response.Builder cached =
        new Response.Builder().request(chain.request()).protocol(Protocol.HTTP_1_1);
    return cached.code(200).message("").body(ResponseBody.create(TEXT, "x")).build();
  }

  private static Response inspect(Response response, Job job) throws IOException {
    try {
      job.interceptResponse();
    } catch (IOException e) {
      response.close();
      throw e;
    }
    return job.order.text("interceptor").equals("wraps")
        ? response.newBuilder().body(new OwnBody(response.body())).build()
        : response;
  }

  private static Response proceed(Interceptor.Chain chain, Job job) throws IOException {
    Request request = chain.request();
    switch (job.order.text("interceptor")) {
      case "insists":
        return insist(chain);
      case "rewrites":
        return chain.proceed(toOtherPort(request, job));
      case "fails-over":
        try {
          return chain.proceed(request);
        } catch (IOException e) {
          return chain.proceed(toOtherPort(request, job));
        }
      case "audits":
        Request.Builder audit = new Request.Builder().url(request.url().resolve("/audit"));
        chain.proceed(audit.put(RequestBody.create(TEXT, "audit")).build()).close();
        return chain.proceed(request);
      case "locks-before":
        synchronized (TOKEN_LOCK) {
          return chain.proceed(request);
        }
      case "locks-after":
        Response response = chain.proceed(request);
        synchronized (TOKEN_LOCK) {
          return response;
        }
      case "pins-address":
        Dns firstOnly = name -> Dns.SYSTEM.lookup(name).subList(0, 1);
        return ((Interceptor.Chain) callLater(chain, "withDns", Dns.class, firstOnly))
            .proceed(request);
      case "logs-in":
        return chain.proceed(request.newBuilder().header("User", userOf(chain.call())).build());
      default:
        return chain.proceed(request);
    }
  }

  private static Response insist(Interceptor.Chain chain) throws IOException {
    while (true) {
      try {
        return chain.proceed(chain.request());
      } catch (IOException e) {
        if (chain.call().isCanceled()) {
          throw e;
        }
        LockSupport.parkNanos(MILLISECONDS.toNanos(100));
      }
    }
  }

  private static Request toOtherPort(Request request, Job job) {
    int port = job.order.number("otherPort");
    return request.newBuilder().url(request.url().newBuilder().port(port).build()).build();
  }

  /** Calls a method that the version which this is compiled against lacks. */
  static Object callLater(Object target, String method, Class<?> type, Object argument) {
    try {
      return target.getClass().getMethod(method, type).invoke(target, argument);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A call has tags of its own since OkHttp 5. */
  static void tagUser(Call call, String user) throws ReflectiveOperationException {
    Class<?> function = Class.forName("kotlin.jvm.functions.Function0");
    Object supplier =
        Proxy.newProxyInstance(
            function.getClassLoader(), new Class<?>[] {function}, (self, method, none) -> user);
    Call.class.getMethod("tag", Class.class, function).invoke(call, String.class, supplier);
  }

  private static String userOf(Call call) {
    try {
      return String.valueOf(Call.class.getMethod("tag", Class.class).invoke(call, String.class));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static final class OwnBody extends ResponseBody {
    private final ResponseBody inner;

    OwnBody(ResponseBody inner) {
      this.inner = inner;
    }

    @Override
    public MediaType contentType() {
      return inner.contentType();
    }

    @Override
    public long contentLength() {
      return inner.contentLength();
    }

    @Override
    public BufferedSource source() {
      return inner.source();
    }
  }
}
