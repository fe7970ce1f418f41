package io.seawall.client.reactor.adapter;

import static java.util.Objects.requireNonNull;

import io.netty.handler.timeout.ReadTimeoutException;
import io.seawall.jvm.JdkInternals;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.NettyOutbound;
import reactor.netty.channel.ChannelOperations;
import reactor.netty.http.client.HttpClientConfig;
import reactor.netty.http.client.HttpClientRequest;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.transport.ClientTransportConfig;

/** The parts of Reactor Netty that are not public. They are alike from 1.0 to 1.4. */
final class Internals {
  /** What writes a request. It is applied once there is a connection, and again at a redirect. */
  interface Body extends BiFunction<HttpClientRequest, NettyOutbound, Publisher<Void>> {}

  /** As in 1.0.39, where dropping a response closes a channel that the pool has lent again. */
  final boolean responseKeepsItsChannel =
      Modifier.isFinal(JdkInternals.field(ChannelOperations.class, "connection").getModifiers());

  private final Class<?> connect = type("HttpClientConnect$MonoHttpConnect");
  private final Constructor<?> newConnect = takingAConfig(connect);
  private final Constructor<?> copyConfig = takingAConfig(HttpClientConfig.class);
  private final Field config = JdkInternals.field(connect, "config");
  private final Field uri = JdkInternals.field(HttpClientConfig.class, "uri");
  private final Field body = JdkInternals.field(HttpClientConfig.class, "body");
  private final Field doOnRequest = JdkInternals.field(HttpClientConfig.class, "doOnRequest");
  private final Field doOnRequestError =
      JdkInternals.field(HttpClientConfig.class, "doOnRequestError");
  private final Field doOnResponseError =
      JdkInternals.field(HttpClientConfig.class, "doOnResponseError");
  private final Field responseTimeout =
      JdkInternals.field(type("HttpClientOperations"), "responseTimeout");
  private final Field remoteAddress =
      JdkInternals.field(ClientTransportConfig.class, "remoteAddress");
  private final Field message = JdkInternals.field(Throwable.class, "detailMessage");
  private final Constructor<ReadTimeoutException> newTimeout =
      ReadTimeoutException.class.getDeclaredConstructor();

  Internals() throws ReflectiveOperationException {
    newTimeout.setAccessible(true);
  }

  /** An old Netty has no constructor with a message, and a newer one's fails under -ea. */
  Throwable readTimeout(@Nullable String text) {
    try {
      Throwable timeout = newTimeout.newInstance();
      JdkInternals.set(message, timeout, text);
      return timeout;
    } catch (ReflectiveOperationException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  HttpClientConfig configOf(Object monoHttpConnect) {
    return (HttpClientConfig) requireNonNull(JdkInternals.get(config, monoHttpConnect));
  }

  /** Null if the application gave the URL as text. */
  @Nullable URI uriOf(HttpClientConfig of) {
    return (URI) JdkInternals.get(uri, of);
  }

  @SuppressWarnings("unchecked")
  Publisher<Void> writeOwnBody(HttpClientConfig of, HttpClientRequest request, NettyOutbound out) {
    Object own = JdkInternals.get(body, of);
    return own == null
        ? Mono.empty()
        : ((BiFunction<HttpClientRequest, NettyOutbound, Publisher<Void>>) own).apply(request, out);
  }

  /** The class that writes the request. Whoever assembled it has left the stack by now. */
  @Nullable String authorOf(HttpClientConfig of) {
    Object writer = JdkInternals.get(body, of);
    return writer == null ? null : writer.getClass().getName();
  }

  /** Calls {@code doOnResponseError} if there is a response, and else {@code doOnRequestError}. */
  @SuppressWarnings("unchecked")
  void tellOfError(
      HttpClientConfig of,
      HttpClientRequest request,
      @Nullable HttpClientResponse response,
      Throwable failure) {
    Object listener = JdkInternals.get(response != null ? doOnResponseError : doOnRequestError, of);
    if (listener != null) {
      ((BiConsumer<Object, Throwable>) listener)
          .accept(response != null ? response : request, Errors.forApplication(failure, this));
    }
  }

  @Nullable Duration responseTimeoutOf(HttpClientRequest request) {
    return (Duration) JdkInternals.get(responseTimeout, request);
  }

  /** The same request, to go out unguarded. */
  Object copyOf(HttpClientConfig original, RequestUrl url) throws ReflectiveOperationException {
    return newConnect.newInstance(configFor(original, url));
  }

  /**
   * The same request, which tells {@code link} before it goes out. No changed field is part of the
   * pool's key, as an observer would be, so the copy shares the original's connections.
   */
  @SuppressWarnings("unchecked")
  Object copyOf(HttpClientConfig original, RequestUrl url, Link link, @Nullable Body otherBody)
      throws ReflectiveOperationException {
    Object copy = configFor(original, url);
    BiConsumer<HttpClientRequest, Connection> own =
        (BiConsumer<HttpClientRequest, Connection>) doOnRequest.get(original);
    doOnRequest.set(copy, own == null ? link : link.around(own));
    if (otherBody != null) {
      body.set(copy, otherBody);
    }
    return newConnect.newInstance(copy);
  }

  private Object configFor(HttpClientConfig original, RequestUrl url)
      throws ReflectiveOperationException {
    Object copy = copyConfig.newInstance(original);
    SocketAddress supplied = url.suppliedAddress;
    if (supplied != null) {
      remoteAddress.set(copy, new SuppliedAddress(supplied, original.remoteAddress()));
    }
    return copy;
  }

  private static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName("reactor.netty.http.client." + name);
  }

  private static Constructor<?> takingAConfig(Class<?> type) throws NoSuchMethodException {
    Constructor<?> constructor = type.getDeclaredConstructor(HttpClientConfig.class);
    constructor.setAccessible(true);
    return constructor;
  }
}
