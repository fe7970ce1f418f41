package io.seawall.it.twin.app.http;

import static io.seawall.it.twin.app.http.Feature.BUFFERING;
import static io.seawall.it.twin.app.http.Feature.CACHE;
import static io.seawall.it.twin.app.http.Feature.CALL_TIMEOUT;
import static io.seawall.it.twin.app.http.Feature.INTERCEPTOR;
import static io.seawall.it.twin.app.http.Feature.NO_REDIRECTS;
import static io.seawall.it.twin.app.http.Feature.NO_RESENDS;
import static io.seawall.it.twin.app.http.Feature.READ_TIMEOUT;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpMethod;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map.Entry;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.NettyOutbound;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.resources.ConnectionProvider;

/** It has neither logins nor cookies, so those cases see the server's challenges. */
public final class ReactorDriver implements Driver {
  private static final Duration TIMEOUT = Duration.ofMillis(Setup.TIMEOUT_MILLIS);

  private final Setup setup;
  private final ConnectionProvider pool = ConnectionProvider.create("twin", 50);
  private final HttpClient client;

  ReactorDriver(Setup setup) {
    setup.skipIfAny(CACHE, INTERCEPTOR);
    this.setup = setup;
    client =
        HttpClient.create(pool)
            .protocol(setup.http2() ? HttpProtocol.H2C : HttpProtocol.HTTP11)
            .compress(true)
            .followRedirect(!setup.has(NO_REDIRECTS))
            .disableRetry(setup.has(NO_RESENDS))
            .responseTimeout(setup.has(READ_TIMEOUT) ? TIMEOUT : null);
    // Netty's start would otherwise outlast the first orders' timeouts.
    client.warmup().block();
  }

  @Override
  public Call newCall(Request request) {
    HttpClient.RequestSender sender =
        client
            .headers(headers -> request.headers().forEach(headers::set))
            .request(HttpMethod.valueOf(request.method()))
            .uri(request.url());
    HttpClient.ResponseReceiver<?> receiver =
        request.body() == null ? sender : sender.send((head, out) -> write(request.body(), out));
    Mono<Response> response = receiver.responseConnection(this::responseOf).next();
    return new ReactorCall(setup.has(CALL_TIMEOUT) ? response.timeout(TIMEOUT) : response);
  }

  private static Publisher<Void> write(Request.Body body, NettyOutbound out) {
    if (body instanceof Request.Bytes bytes) {
      return out.send(Mono.just(Unpooled.wrappedBuffer(bytes.content().array())));
    }
    if (body instanceof Request.FromFile file) {
      // Over HTTP/2, sendFile drops its file.
      return out.sendByteArray(Mono.fromCallable(() -> Files.readAllBytes(file.file())));
    }
    InputStream source = ((Request.Streamed) body).source().get();
    return out.sendByteArray(Mono.fromCallable(source::readAllBytes).flux().hide());
  }

  private Mono<Response> responseOf(HttpClientResponse head, Connection connection) {
    Flux<byte[]> body = connection.inbound().receive().asByteArray();
    return setup.has(BUFFERING)
        ? body.collectList().map(parts -> responseOf(head, parts.stream()))
        : Mono.just(responseOf(head, body.toStream(1)));
  }

  private static Response responseOf(HttpClientResponse head, Stream<byte[]> parts) {
    return new Response(
        head.status().code(),
        head.responseHeaders().entries().stream()
            // Netty adds it, and among concurrent calls it is a race.
            .filter(header -> !header.getKey().equals("x-http2-stream-id"))
            .collect(groupingBy(Entry::getKey, mapping(Entry::getValue, toList()))),
        head.resourceUrl() + " after " + List.of(head.redirectedFrom()),
        new Parts(parts),
        parts::close);
  }

  @Override
  public void close() {
    pool.disposeLater().block();
  }

  /** Asks for nothing before it is read, since that would block the event loop. */
  private static final class Parts extends InputStream {
    private final Stream<byte[]> parts;
    private Iterator<byte[]> each;
    private ByteArrayInputStream part = new ByteArrayInputStream(new byte[0]);

    Parts(Stream<byte[]> parts) {
      this.parts = parts;
    }

    @Override
    public int read() {
      return current().read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
      return length == 0 ? 0 : current().read(buffer, offset, length);
    }

    private ByteArrayInputStream current() {
      each = each != null ? each : parts.iterator();
      while (part.available() == 0 && each.hasNext()) {
        part = new ByteArrayInputStream(each.next());
      }
      return part;
    }
  }

  private static final class ReactorCall implements Call {
    private final Mono<Response> response;
    private final CompletableFuture<CompletableFuture<Response>> sent = new CompletableFuture<>();

    ReactorCall(Mono<Response> response) {
      this.response = response;
    }

    @Override
    public Response execute() throws Exception {
      sent.complete(response.toFuture());
      return sent.get().get();
    }

    @Override
    public void cancel() {
      sent.join().cancel(true);
    }

    @Override
    public String state() {
      return "failed " + sent.join().isCompletedExceptionally();
    }
  }
}
