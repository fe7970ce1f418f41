package io.seawall.it.grpc;

import static io.grpc.Metadata.ASCII_STRING_MARSHALLER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.HandlerRegistry;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.seawall.it.grpc.app.Methods;
import io.seawall.it.support.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A server with any method, which does what the request says: a step for each time that the same
 * text arrives, such as {@code UNAVAILABLE,ok}. Whatever follows a {@code #} only sets texts apart.
 */
final class Backend extends HandlerRegistry implements AutoCloseable {
  static final long NO_DEADLINE = -1;

  /** {@code end} is true for a call that was answered, and false for one that was cancelled. */
  record Arrival(String text, long millisLeft, String headers, CompletableFuture<Boolean> end) {}

  final List<Arrival> arrivals = new CopyOnWriteArrayList<>();
  private final Server server;

  Backend() throws IOException {
    // The kernel could choose the port of an earlier test, whose closed channel an application
    // keeps.
    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free());
    server = NettyServerBuilder.forAddress(address).fallbackHandlerRegistry(this).build().start();
  }

  int port() {
    return server.getPort();
  }

  long count(String text) {
    return arrivals.stream().filter(arrival -> arrival.text.equals(text)).count();
  }

  boolean isIdle() {
    return arrivals.stream().allMatch(arrival -> arrival.end.isDone());
  }

  @Override
  public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
    return ServerMethodDefinition.create(
        Methods.of(name, MethodType.BIDI_STREAMING), Exchange::new);
  }

  @Override
  public void close() {
    server.shutdownNow();
  }

  private final class Exchange extends ServerCall.Listener<String> {
    private final ServerCall<String, String> call;
    private final Metadata headers;
    private final CompletableFuture<Boolean> end = new CompletableFuture<>();
    private String step;

    Exchange(ServerCall<String, String> call, Metadata headers) {
      this.call = call;
      this.headers = headers;
      call.request(Integer.MAX_VALUE);
    }

    @Override
    public void onMessage(String text) {
      if (step != null) {
        return;
      }
      Deadline deadline = Context.current().getDeadline();
      StringBuilder lines = new StringBuilder();
      for (String key : new TreeSet<>(headers.keys())) {
        if (!key.equals("grpc-timeout") && !key.endsWith("-bin")) {
          lines.append(key + "=" + String.join(",", headers.getAll(key(key))) + " ");
        }
      }
      String[] steps = text.split("#", -1)[0].split(",", -1);
      synchronized (arrivals) {
        step = steps[(int) Math.min(count(text), steps.length - 1)];
        long left = deadline == null ? NO_DEADLINE : deadline.timeRemaining(MILLISECONDS);
        arrivals.add(new Arrival(text, left, lines.toString(), end));
      }
    }

    @Override
    public void onHalfClose() {
      String[] words = String.valueOf(step).split(":", -1);
      Metadata trailers = new Metadata();
      trailers.put(key("reason"), "scripted");
      switch (words[0]) {
        case "hang", "null" -> {}
        case "ok" -> answer("ok");
        case "slow" -> after(words[1], () -> answer("ok"));
        case "drip" -> {
          call.sendHeaders(new Metadata());
          call.sendMessage("first");
          after(words[1], () -> finish("last"));
        }
        case "headers" -> {
          call.sendHeaders(new Metadata());
          if (words.length > 1) {
            call.close(Status.Code.valueOf(words[1]).toStatus(), trailers);
          }
        }
        default -> {
          if (words.length > 1) {
            trailers.put(key("grpc-retry-pushback-ms"), words[1]);
          }
          call.close(Status.Code.valueOf(words[0]).toStatus().withDescription("said so"), trailers);
        }
      }
    }

    @Override
    public void onCancel() {
      end.complete(false);
    }

    @Override
    public void onComplete() {
      end.complete(true);
    }

    private void answer(String text) {
      call.sendHeaders(new Metadata());
      finish(text);
    }

    private void finish(String text) {
      call.sendMessage(text);
      call.close(Status.OK, new Metadata());
    }

    private static void after(String millis, Runnable step) {
      CompletableFuture.delayedExecutor(Long.parseLong(millis), MILLISECONDS).execute(step);
    }

    private static Metadata.Key<String> key(String name) {
      return Metadata.Key.of(name, ASCII_STRING_MARSHALLER);
    }
  }
}
