package io.seawall.it.http.app;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.Stream;

/** Each of the JDK's standard body handlers, and how an application reads what it gives. */
final class JdkBody implements BodyHandler<Object>, AutoCloseable {
  private final Job job;
  private final Reader reader = new Reader();
  private final BodyHandler<?> handler;
  private Path file;

  JdkBody(Job job) throws IOException {
    this.job = job;
    this.handler = handler(job.order.text("style"));
  }

  private BodyHandler<?> handler(String style) throws IOException {
    switch (style) {
      case "ofByteArray":
        return BodyHandlers.ofByteArray();
      case "ofByteArrayConsumer":
        return BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(job::received));
      case "ofFile":
        file = Files.createTempFile(Paths.get("target"), "body", ".bin");
        return BodyHandlers.ofFile(file);
      case "discarding":
        return BodyHandlers.discarding();
      case "fromSubscriber":
        return BodyHandlers.fromSubscriber(reader);
      case "stream":
        return BodyHandlers.ofInputStream();
      case "events":
      case "ofLines":
        return BodyHandlers.ofLines();
      case "ofPublisher":
        return BodyHandlers.ofPublisher();
      case "blockingMapper":
        return info -> BodySubscribers.mapping(BodySubscribers.ofInputStream(), JdkBody::readAll);
      default:
        return BodyHandlers.ofString();
    }
  }

  private static byte[] readAll(InputStream body) {
    try (InputStream stream = body) {
      return stream.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  @SuppressWarnings("unchecked")
  public BodySubscriber<Object> apply(ResponseInfo info) {
    job.seen.put("handled", (job.seen.text("handled") + " " + info.statusCode()).trim());
    job.crashIfOrdered();
    return (BodySubscriber<Object>) handler.apply(info);
  }

  @SuppressWarnings("unchecked")
  void read(Object body) throws Exception {
    if (body instanceof String) {
      job.received((String) body);
    } else if (body instanceof byte[]) {
      job.received((byte[]) body);
    } else if (body instanceof Path) {
      job.received(Files.readAllBytes((Path) body));
    } else if (body instanceof InputStream) {
      job.consume((InputStream) body);
    } else if (body instanceof Stream) {
      readLines((Stream<String>) body);
    } else if (body instanceof Flow.Publisher) {
      ((Flow.Publisher<List<ByteBuffer>>) body).subscribe(reader);
      Job.await(reader.done);
    }
  }

  private void readLines(Stream<String> body) throws InterruptedException {
    try (Stream<String> lines = body) {
      for (Iterator<String> each = lines.iterator(); each.hasNext(); job.dawdleOnce()) {
        job.received(each.next().replaceFirst("^data: ", ""));
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      Files.delete(file);
    }
  }

  /** Asks for one part at a time, and can be used only once. */
  private final class Reader implements Flow.Subscriber<List<ByteBuffer>> {
    final CompletableFuture<Void> done = new CompletableFuture<>();
    private Flow.Subscription subscription;

    @Override
    public void onSubscribe(Flow.Subscription given) {
      if (subscription != null) {
        job.complain("Subscribed twice");
      }
      subscription = given;
      given.request(1);
    }

    @Override
    public void onNext(List<ByteBuffer> parts) {
      if (done.isDone()) {
        job.complain("Signalled after the end");
      }
      for (ByteBuffer part : parts) {
        byte[] bytes = new byte[part.remaining()];
        part.get(bytes);
        job.received(bytes);
      }
      try {
        job.dawdleOnce();
      } catch (InterruptedException e) {
        job.complain("Interrupted the subscriber");
      }
      subscription.request(1);
    }

    @Override
    public void onError(Throwable failure) {
      done.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      if (!done.complete(null)) {
        job.complain("Completed after the end");
      }
    }
  }
}
