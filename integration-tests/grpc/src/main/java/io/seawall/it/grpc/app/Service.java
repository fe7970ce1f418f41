package io.seawall.it.grpc.app;

import static io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING;
import static io.grpc.MethodDescriptor.MethodType.UNARY;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.CallOptions;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.HandlerRegistry;
import io.grpc.ServerBuilder;
import io.grpc.ServerMethodDefinition;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * A gRPC server with any method. A request says on which thread to do what: {@code here}, {@code
 * elsewhere}, {@code task} or {@code forked}, then a task and its arguments.
 */
final class Service extends HandlerRegistry {
  private static final Executor TASKS = Executors.newCachedThreadPool();

  private Service() {}

  /** Returns its port. */
  static int start() throws IOException, ReflectiveOperationException {
    return onLoopback().fallbackHandlerRegistry(new Service()).build().start().getPort();
  }

  /** Only a transport's own builder takes an address. */
  private static ServerBuilder<?> onLoopback() throws ReflectiveOperationException {
    return (ServerBuilder<?>)
        ServerBuilder.forPort(0)
            .getClass()
            .getMethod("forAddress", SocketAddress.class)
            .invoke(null, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  @Override
  public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
    return name.endsWith("Stream")
        ? ServerMethodDefinition.create(
            Methods.of(name, SERVER_STREAMING),
            ServerCalls.asyncServerStreamingCall(Service::serve))
        : ServerMethodDefinition.create(
            Methods.of(name, UNARY), ServerCalls.asyncUnaryCall(Service::serve));
  }

  private static void serve(String request, StreamObserver<String> answer) {
    String[] words = request.split(" ", -1);
    Runnable work =
        () -> {
          answer.onNext(outcomeOf(words));
          answer.onCompleted();
        };
    switch (words[0]) {
      case "here":
        work.run();
        break;
      case "elsewhere":
        new Thread(Context.current().wrap(work)).start();
        break;
      case "task":
        TASKS.execute(Context.current().wrap(work));
        break;
      case "forked":
        new Thread(Context.current().fork().withCancellation().wrap(work)).start();
        break;
      case "never":
        break;
      default:
        throw new IllegalStateException("The handler throws");
    }
  }

  private static String outcomeOf(String[] words) {
    try {
      return run(words);
    } catch (Exception failure) {
      // For a test whose call has ended by now.
      System.err.println(words[words.length - 1] + " failed: " + failure);
      return failure.toString();
    }
  }

  private static String run(String[] words) throws Exception {
    switch (words[1]) {
      case "ok":
        return "ok";
      case "http":
        URI.create("http://127.0.0.1:" + words[2]).toURL().openStream().close();
        return "ok";
      case "late-post":
        Thread.sleep(Long.parseLong(words[3]));
        HttpURLConnection post =
            (HttpURLConnection) URI.create("http://127.0.0.1:" + words[2]).toURL().openConnection();
        post.setRequestMethod("POST");
        return "posted " + post.getResponseCode();
      case "grpc":
        return ClientCalls.futureUnaryCall(
                Channels.to(words[2], "plain")
                    .newCall(Methods.of("patient.Orders/Put", UNARY), CallOptions.DEFAULT),
                words[3])
            .get();
      case "sql":
        Deadline deadline = Context.current().getDeadline();
        System.err.println(words[4] + " has " + deadline.timeRemaining(MILLISECONDS) + " ms");
        try (Connection connection = DriverManager.getConnection(words[2]);
            Statement statement = connection.createStatement()) {
          statement.execute("select pg_sleep(" + words[3] + "), '" + words[4] + "'");
        }
        return "ok";
      default:
        throw new IllegalArgumentException(words[1]);
    }
  }
}
