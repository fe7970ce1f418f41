package io.seawall.it.http.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import okhttp3.Cache;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.ConnectionPool;
import okhttp3.Credentials;
import okhttp3.EventListener;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.Route;
import okio.BufferedSink;
import okio.Okio;

/** Calls through OkHttp 3.12 or any later version. */
public final class OkHttpDriver implements Driver {
  private static final MediaType TEXT = MediaType.get("text/plain");

  private final OkHttpClient base =
      new OkHttpClient.Builder()
          .addInterceptor(OkHttpInterceptor::intercept)
          .authenticator(OkHttpDriver::logIn)
          .build();
  private final Map<String, OkHttpClient> clients = new ConcurrentHashMap<>();

  @Override
  public void call(Job job) throws Exception {
    OkHttpClient client = clients.computeIfAbsent(job.clientKey(), key -> newClient(job.order));
    Request request = request(job);
    if (OkHttpStreams.listen(client, request, job)) {
      return;
    }
    Call real = client.newCall(request);
    real.timeout().timeout(job.order.number("callTimeout"), MILLISECONDS);
    if (job.order.has("callDeadline")) {
      real.timeout().deadline(job.order.number("callDeadline"), MILLISECONDS);
    }
    if (job.order.has("user")) {
      OkHttpInterceptor.tagUser(real, job.order.text("user"));
    }
    Call call =
        job.order.text("via").equals("decorators")
            ? new OkHttpDecorator(new OkHttpDecorator(real))
            : real;
    job.cancelWith(call::cancel);
    if (job.order.flag("watchCanceled")) {
      new Thread(() -> watchCanceled(call, job)).start();
    }
    job.begin();
    try {
      Response response =
          job.order.flag("async") ? enqueue(client, call, real, job) : execute(call, job);
      job.seen.put("ownBody", response.body() instanceof OkHttpInterceptor.OwnBody);
      job.seen.put("status", response.code());
      job.seen.put("ownRequest", response.request().body() == request.body());
      job.seen.put("marker", response.header(job.markerHeader(), ""));
      job.consume(response.body().byteStream());
    } finally {
      job.seen.put("canceled", call.isCanceled()).put("executed", call.isExecuted());
      job.stateRead.countDown();
    }
  }

  /** Looks on from another thread, as a progress display would. */
  private static void watchCanceled(Call call, Job job) {
    while (job.stateRead.getCount() > 0) {
      if (call.isCanceled()) {
        job.complain("Looked cancelled");
        return;
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(5));
    }
  }

  private static Response execute(Call call, Job job) throws Exception {
    switch (job.order.text("via")) {
      case "reference":
        Callable<Response> reference = call::execute;
        return reference.call();
      case "lambda":
        Callable<Response> lambda = () -> call.execute();
        return lambda.call();
      case "reflection":
        try {
          return (Response) Call.class.getMethod("execute").invoke(call);
        } catch (InvocationTargetException e) {
          throw (Exception) e.getCause();
        }
      default:
        return call.execute();
    }
  }

  private static Response enqueue(OkHttpClient client, Call call, Call real, Job job)
      throws Exception {
    CompletableFuture<Response> result = new CompletableFuture<>();
    Callback callback =
        new Callback() {
          @Override
          public void onResponse(Call given, Response response) {
            check(given, result.complete(response));
          }

          @Override
          public void onFailure(Call given, IOException failure) {
            LockSupport.parkNanos(MILLISECONDS.toNanos(job.order.number("slowCallback")));
            check(given, result.completeExceptionally(failure));
          }

          private void check(Call given, boolean first) {
            if (!first || given != real) {
              job.complain(first ? "Called back with another Call" : "Called back twice");
            }
          }
        };
    if (job.order.text("via").equals("reflection")) {
      Call.class.getMethod("enqueue", Callback.class).invoke(call, callback);
    } else {
      Consumer<Callback> enqueue =
          job.order.text("via").equals("reference") ? call::enqueue : given -> call.enqueue(given);
      enqueue.accept(callback);
    }
    job.seen.put("executedAtOnce", call.isExecuted());
    OkHttpDispatchers.goOn(client.dispatcher(), result, job);
    return Job.await(result);
  }

  private static Request logIn(Route route, Response challenge) {
    Request request = challenge.request();
    return request.tag(Job.class).hasLoginFor(request.url().port())
        ? request.newBuilder().header("Authorization", Credentials.basic("user", "secret")).build()
        : null;
  }

  private OkHttpClient newClient(Fields order) {
    OkHttpClient.Builder builder = base.newBuilder().connectionPool(new ConnectionPool());
    builder.dispatcher(OkHttpDispatchers.create(order));
    if (order.flag("http2") && order.text("url").startsWith("http:")) {
      builder.protocols(Collections.singletonList(Protocol.H2_PRIOR_KNOWLEDGE));
    }
    if (order.flag("cache")) {
      builder.cache(new Cache(new File("target/caches/" + UUID.randomUUID()), 1 << 20));
    }
    if (order.flag("slowCancel")) {
      builder.eventListener(new SlowCancel());
    }
    if (order.text("interceptor").equals("pins-address")) {
      OkHttpInterceptor.callLater(builder, "fastFallback", boolean.class, false);
    }
    int timeout = order.number("ownTimeouts");
    if (timeout > 0) {
      builder
          .connectTimeout(timeout, MILLISECONDS)
          .readTimeout(timeout, MILLISECONDS)
          .writeTimeout(timeout, MILLISECONDS);
    }
    return builder.build();
  }

  private static Request request(Job job) {
    Request.Builder builder = new Request.Builder().url(job.order.text("url")).tag(Job.class, job);
    if (job.order.has("header")) {
      builder.header(job.order.text("header"), job.order.text("value"));
    }
    return builder.method(job.method(), job.upload() == null ? null : body(job)).build();
  }

  private static RequestBody body(Job job) {
    switch (job.order.text("source")) {
      case "slow":
      case "stream":
        return streamed(job.uploadStream());
      case "wrapped-stream":
        return new MultipartBody.Builder().addPart(streamed(job.uploadStream())).build();
      case "printed":
        return printed(job.uploadStream());
      case "counted":
        return counted();
      case "missing":
        return RequestBody.create(TEXT, Job.MISSING_FILE);
      default:
        return RequestBody.create(TEXT, job.upload());
    }
  }

  /** Can be written only once, and does not say so. */
  private static RequestBody streamed(InputStream once) {
    return new RequestBody() {
      @Override
      public MediaType contentType() {
        return TEXT;
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        sink.writeAll(Okio.source(once));
      }
    };
  }

  /** Writes slowly through a PrintStream, which hides every failure. */
  private static RequestBody printed(InputStream once) {
    return new RequestBody() {
      @Override
      public MediaType contentType() {
        return TEXT;
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        try (PrintStream out = new PrintStream(sink.outputStream(), false, "UTF-8")) {
          for (int next = once.read(); next >= 0 && !out.checkError(); next = once.read()) {
            out.write(next);
            LockSupport.parkNanos(MILLISECONDS.toNanos(100));
          }
        }
      }
    };
  }

  /** Says how often it has been written, as a body with a session's token would differ. */
  private static RequestBody counted() {
    return new RequestBody() {
      private int writes;

      @Override
      public MediaType contentType() {
        return TEXT;
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        sink.writeUtf8("write " + ++writes);
      }
    };
  }

  /** Holds a cancel up half way, until the caller has woken and looked at its call. */
  public static final class SlowCancel extends EventListener {
    /** An override from OkHttp 4 on. */
    public void canceled(Call call) throws InterruptedException {
      call.request().tag(Job.class).stateRead.await(5, SECONDS);
    }
  }
}
