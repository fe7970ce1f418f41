package io.seawall.it.http.app;

import static java.util.UUID.randomUUID;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.cookie.DefaultCookie;
import io.netty.handler.timeout.ReadTimeoutException;
import io.netty.handler.timeout.WriteTimeoutHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Schedulers;
import reactor.netty.Connection;
import reactor.netty.NettyOutbound;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientRequest;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.resources.LoopResources;

/** Calls through Reactor Netty, and sets its headers as late as WebClient does. */
public final class ReactorDriver implements Driver {
  private static final int PART = 2048;

  private final Map<String, HttpClient> clients = new ConcurrentHashMap<>();
  private final ReactorNames names = new ReactorNames();

  @Override
  public void call(Job job) throws Exception {
    String key = job.clientKey() + job.order.flag("upgrade");
    HttpClient client = clients.computeIfAbsent(key, unused -> newClient(job));
    if (job.order.has("turns")) {
      client = client.remoteAddress(takingTurns(job.order.text("turns")));
    }
    if (job.order.flag("callback")) {
      client = client.doOnRequest(ReactorDriver::prepare);
    }
    if (job.order.flag("newKeys")) {
      client =
          client.doOnRequest(
              (request, connection) -> request.header("Idempotency-Key", randomUUID().toString()));
    }
    job.begin();
    try {
      if (job.order.text("style").equals("websocket")) {
        listen(client, job);
      } else if (job.order.text("style").equals("aggregate")) {
        aggregate(request(client, job), job);
      } else if (job.order.text("style").equals("head")) {
        note(await(request(client, job).response(), job), job);
      } else {
        stream(request(client, job), job);
      }
    } catch (ReadTimeoutException | ConnectTimeoutException timeout) {
      // The test cannot load Netty's types.
      throw (IOException) new SocketTimeoutException(timeout.getMessage()).initCause(timeout);
    }
  }

  private static Supplier<SocketAddress> takingTurns(String portsWithSpaces) {
    String[] ports = portsWithSpaces.split(" ", -1);
    AtomicInteger turn = new AtomicInteger();
    return () ->
        new InetSocketAddress(
            InetAddress.getLoopbackAddress(),
            Integer.parseInt(ports[turn.getAndIncrement() % ports.length]));
  }

  private static void prepare(HttpClientRequest request, Connection connection) {
    request.addCookie(new DefaultCookie("shop", "7"));
    connection.addHandlerLast(new WriteTimeoutHandler(60));
  }

  private static void aggregate(HttpClient.ResponseReceiver<?> request, Job job) throws Exception {
    Mono<byte[]> body =
        request.responseSingle(
            (response, bytes) -> {
              note(response, job);
              return bytes.asByteArray().defaultIfEmpty(new byte[0]);
            });
    job.received(await(body, job));
  }

  private static void stream(HttpClient.ResponseReceiver<?> request, Job job) throws Exception {
    Flux<ReactorBody> response =
        request.responseConnection(
            (head, connection) -> {
              note(head, job);
              return Mono.just(new ReactorBody(connection));
            });
    ReactorBody body = await(response.next(), job);
    if (job.order.has("crash")) {
      body.close();
      job.crashIfOrdered();
    }
    job.consume(body);
  }

  private static void listen(HttpClient client, Job job) throws Exception {
    Flux<String> messages =
        client.websocket().uri(job.order.text("url")).handle((in, out) -> in.receive().asString());
    job.received(await(messages.next(), job));
    job.seen.put("status", 101);
  }

  private static <T> T await(Mono<T> result, Job job) throws Exception {
    CompletableFuture<T> future = result.toFuture();
    job.cancelWith(() -> future.cancel(true));
    try {
      return Job.await(future);
    } catch (InterruptedException e) {
      future.cancel(true);
      throw e;
    }
  }

  private static void note(HttpClientResponse response, Job job) {
    job.seen.put("status", response.status().code());
    job.seen.put("marker", response.responseHeaders().get(job.markerHeader(), ""));
  }

  private HttpClient newClient(Job job) {
    Fields order = job.order;
    HttpClient client =
        HttpClient.create(ConnectionProvider.create("calls", 100))
            .resolver(names)
            .followRedirect((request, response) -> response.status().code() / 100 == 3);
    if (order.flag("http2") && order.text("url").startsWith("https")) {
      client = client.protocol(HttpProtocol.H2, HttpProtocol.HTTP11);
    } else if (order.flag("upgrade")) {
      client = client.protocol(HttpProtocol.H2C, HttpProtocol.HTTP11);
    } else if (order.flag("http2")) {
      client = client.protocol(HttpProtocol.H2C);
    }
    if (order.has("busy")) {
      LoopResources loop = LoopResources.create("busy", 1, true);
      loop.onClient(true).execute(() -> Gates.await(order.text("busy")));
      client = client.runOn(loop);
    }
    if (order.text("url").startsWith("https")) {
      // So that little of an unread upload is ever encrypted.
      client = client.option(ChannelOption.SO_SNDBUF, 64 * 1024);
    }
    int own = order.number("ownTimeouts");
    return own == 0
        ? client
        : client
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, own)
            .responseTimeout(Duration.ofMillis(own));
  }

  private static HttpClient.ResponseReceiver<?> request(HttpClient client, Job job) {
    HttpClient.RequestSender sender =
        client.request(HttpMethod.valueOf(job.method())).uri(job.order.text("url"));
    if (job.order.text("source").equals("form")) {
      return sender.sendForm(
          (request, form) -> form.multipart(true).attr("text", job.order.text("body")));
    }
    boolean hasBody = job.upload() != null && !job.order.text("source").equals("none");
    Publisher<ByteBuf> body = hasBody ? body(job) : null;
    return body == null && !job.order.has("header")
        ? sender
        : sender.send((request, out) -> write(request, out, body, job));
  }

  private static Publisher<Void> write(
      HttpClientRequest request, NettyOutbound out, Publisher<ByteBuf> body, Job job) {
    if (job.order.has("header")) {
      request.header(job.order.text("header"), job.order.text("value"));
    }
    if (job.order.text("source").equals("wrapped-stream")) {
      request.header("Content-Length", Integer.toString(job.upload().length));
    }
    return body == null ? Mono.empty() : out.send(body);
  }

  private static Publisher<ByteBuf> body(Job job) {
    if (job.order.flag("large") && job.order.text("url").startsWith("https")) {
      // In one piece, its encryption would hold up the loop that other calls share for seconds.
      return Flux.range(0, job.upload().length / PART)
          .map(part -> Unpooled.wrappedBuffer(job.upload(), part * PART, PART));
    }
    switch (job.order.text("source")) {
      case "slow":
      case "stream":
      case "wrapped-stream":
        InputStream once = job.uploadStream();
        return Flux.<ByteBuf>generate(sink -> readInto(sink, once))
            .subscribeOn(Schedulers.boundedElastic());
      case "late":
        return Mono.delay(Duration.ofMillis(job.order.number("delay")))
            .map(tick -> Unpooled.wrappedBuffer(job.upload()));
      case "buffer":
        return Mono.just(Unpooled.buffer().writeBytes(job.upload()));
      case "hot":
        return Flux.just(Unpooled.wrappedBuffer(job.upload())).publish().autoConnect();
      case "missing":
        return Flux.error(new IOException("no such upload"));
      default:
        return Mono.fromSupplier(() -> Unpooled.wrappedBuffer(job.upload()));
    }
  }

  private static void readInto(SynchronousSink<ByteBuf> sink, InputStream source) {
    byte[] part = new byte[PART];
    try {
      int count = source.read(part);
      if (count < 0) {
        sink.complete();
      } else {
        sink.next(Unpooled.wrappedBuffer(part, 0, count));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
