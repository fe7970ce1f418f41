package io.seawall.it.grpc.app;

import static io.grpc.MethodDescriptor.MethodType.BIDI_STREAMING;
import static io.grpc.MethodDescriptor.MethodType.CLIENT_STREAMING;
import static io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING;
import static io.grpc.MethodDescriptor.MethodType.UNARY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/** One call, made in the way that its order asks for. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Job {
  private static final ScheduledExecutorService TIMER = Executors.newScheduledThreadPool(1);

  private final Map<String, String> order;
  private final StringBuffer seen;
  private final ManagedChannel channel;
  private final String method;
  private final String message;

  Job(Map<String, String> order, StringBuffer seen) {
    this.order = order;
    this.seen = seen;
    channel = Channels.to(order.get("port"), order.getOrDefault("channel", "plain"));
    method = order.get("method");
    message = order.get("say");
  }

  void run() throws Exception {
    if (order.containsKey("shutdown")) {
      boolean now = order.get("shutdown").equals("now");
      seen.append((now ? channel.shutdownNow() : channel.shutdown()).awaitTermination(20, SECONDS));
      return;
    }
    Channels.USER.set("ada");
    Context traced = Context.current().withValue(Channels.TRACE, "traced");
    Context.CancellableContext context =
        order.containsKey("context-deadline")
            ? traced.withDeadlineAfter(millis("context-deadline"), MILLISECONDS, TIMER)
            : traced.withCancellation();
    later("context-cancel", () -> context.cancel(null));
    later("interrupt", Thread.currentThread()::interrupt);
    context.call(this::call);
  }

  private Object call() throws Exception {
    CallOptions options = options();
    switch (order.getOrDefault("style", "blocking")) {
      case "blocking":
        return ClientCalls.blockingUnaryCall(channel, Methods.of(method, UNARY), options, message);
      case "proxy":
        return ClientCalls.blockingUnaryCall(
            channel,
            Methods.proxied(method),
            options,
            new ByteArrayInputStream(message.getBytes(UTF_8)));
      case "future":
        ClientCall<String, String> call = channel.newCall(Methods.of(method, UNARY), options);
        Future<String> answer = ClientCalls.futureUnaryCall(call, message);
        later("cancel", () -> call.cancel("no longer wanted", null));
        if (order.containsKey("then-shutdown")) {
          channel.shutdown();
        }
        return answer.get();
      case "dropped":
        return ClientCalls.futureUnaryCall(
            channel.newCall(Methods.of(method, UNARY), options.withExecutor(task -> {})), message);
      case "server-stream":
        ClientCalls.blockingServerStreamingCall(
                channel, Methods.of(method, SERVER_STREAMING), options, message)
            .forEachRemaining(each -> {});
        return "";
      case "client-stream":
        return stream(CLIENT_STREAMING, options);
      case "bidi-stream":
        return stream(BIDI_STREAMING, options);
      default:
        throw new IllegalArgumentException(order.toString());
    }
  }

  private CallOptions options() {
    CallOptions options = CallOptions.DEFAULT.withOption(Channels.EVENTS, seen);
    if (order.containsKey("deadline")) {
      options = options.withDeadlineAfter(millis("deadline"), MILLISECONDS);
    }
    if (order.containsKey("default-deadline")) {
      options = options.withOption(Channels.DEFAULT_MILLIS, millis("default-deadline"));
    }
    if (order.containsKey("tiny")) {
      options = options.withMaxInboundMessageSize(1);
    }
    if (order.containsKey("gzip")) {
      options = options.withCompression("gzip");
    }
    return order.containsKey("wait-for-ready") ? options.withWaitForReady() : options;
  }

  /** Sends its message twice, with a pause between. */
  private Object stream(MethodType type, CallOptions options) throws Exception {
    CompletableFuture<String> end = new CompletableFuture<>();
    StreamObserver<String> requests =
        ClientCalls.asyncBidiStreamingCall(
            channel.newCall(Methods.of(method, type), options),
            new StreamObserver<String>() {
              @Override
              public void onNext(String answer) {}

              @Override
              public void onError(Throwable failure) {
                end.completeExceptionally(failure);
              }

              @Override
              public void onCompleted() {
                end.complete("");
              }
            });
    requests.onNext(message);
    Thread.sleep(order.containsKey("pause") ? millis("pause") : 0);
    requests.onNext(message);
    requests.onCompleted();
    return end.get();
  }

  private void later(String key, Runnable action) {
    if (order.containsKey(key)) {
      TIMER.schedule(action, millis(key), MILLISECONDS);
    }
  }

  private int millis(String key) {
    return Integer.parseInt(order.get(key));
  }
}
