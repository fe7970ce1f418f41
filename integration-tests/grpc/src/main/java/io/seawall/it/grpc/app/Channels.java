package io.seawall.it.grpc.app;

import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Context;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A channel for each port, with an interceptor like those for logins, deadlines and tracing. */
@SuppressWarnings("JdkObsolete") // Events come from several threads.
final class Channels {
  static final ThreadLocal<String> USER = ThreadLocal.withInitial(() -> "nobody");
  static final Context.Key<String> TRACE = Context.keyWithDefault("trace", "untraced");
  static final CallOptions.Key<StringBuffer> EVENTS = CallOptions.Key.create("events");
  static final CallOptions.Key<Integer> DEFAULT_MILLIS = CallOptions.Key.create("default");

  private static final Metadata.Key<String> USER_HEADER =
      Metadata.Key.of("user", Metadata.ASCII_STRING_MARSHALLER);
  private static final Map<String, ManagedChannel> BY_PORT = new ConcurrentHashMap<>();

  private Channels() {}

  /** The setup counts for the first call to the port. */
  static ManagedChannel to(String port, String setup) {
    return BY_PORT.computeIfAbsent(port, absent -> open(port, setup));
  }

  @SuppressWarnings("deprecation") // Its successor would change every channel in the JVM.
  private static ManagedChannel open(String port, String setup) {
    String host = setup.equals("named") ? "orders.test" : "127.0.0.1";
    ManagedChannelBuilder<?> builder =
        ManagedChannelBuilder.forTarget(host + ":" + port)
            .usePlaintext()
            .intercept(new Interceptor());
    if (setup.equals("direct")) {
      builder.directExecutor();
    } else if (setup.equals("slow-resolver")) {
      // DNS asks this on its own thread, as part of each resolution.
      builder.proxyDetector(
          address -> {
            Uninterruptibles.sleepUninterruptibly(6500, MILLISECONDS);
            return null;
          });
    } else if (setup.equals("registry")) {
      builder.nameResolverFactory(new Registry(Integer.parseInt(port)));
    } else if (setup.equals("retries")) {
      configure(
          builder,
          "retryPolicy",
          ImmutableMap.of(
              "maxAttempts",
              2.0,
              "initialBackoff",
              "0.01s",
              "maxBackoff",
              "0.01s",
              "backoffMultiplier",
              1.0,
              "retryableStatusCodes",
              singletonList("UNAVAILABLE")));
    } else if (setup.equals("hedges")) {
      configure(
          builder, "hedgingPolicy", ImmutableMap.of("maxAttempts", 2.0, "hedgingDelay", "0.3s"));
    }
    return builder.build();
  }

  private static void configure(
      ManagedChannelBuilder<?> builder, String key, Map<String, Object> policy) {
    Object names = singletonList(singletonMap("service", "patient.Orders"));
    builder
        .enableRetry()
        .defaultServiceConfig(
            singletonMap(
                "methodConfig", singletonList(ImmutableMap.of("name", names, key, policy))));
  }

  private static final class Interceptor implements ClientInterceptor {
    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(
        MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
      Integer millis = options.getOption(DEFAULT_MILLIS);
      StringBuffer given = options.getOption(EVENTS);
      StringBuffer events = given == null ? new StringBuffer() : given;
      CallOptions chosen =
          millis == null || options.getDeadline() != null
              ? options
              : options.withDeadlineAfter(millis, MILLISECONDS);
      return new SimpleForwardingClientCall<Q, A>(next.newCall(method, chosen)) {
        @Override
        public void start(Listener<A> listener, Metadata headers) {
          events.append("start ");
          headers.put(USER_HEADER, USER.get());
          super.start(new Recorder<>(listener, events), headers);
        }
      };
    }
  }

  private static final class Recorder<A> extends SimpleForwardingClientCallListener<A> {
    private final StringBuffer events;

    Recorder(ClientCall.Listener<A> listener, StringBuffer events) {
      super(listener);
      this.events = events;
    }

    @Override
    public void onHeaders(Metadata headers) {
      events.append("headers ");
      super.onHeaders(headers);
    }

    @Override
    public void onMessage(A message) {
      events.append("<" + message + "> ");
      super.onMessage(message);
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      boolean onOurs = Thread.currentThread().getName().startsWith("seawall");
      events.append(
          "close "
              + TRACE.get()
              + (onOurs ? " on-the-agent " : " ")
              + trailers.keys().contains("reason"));
      super.onClose(status, trailers);
    }
  }
}
