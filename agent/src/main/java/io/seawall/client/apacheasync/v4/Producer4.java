package io.seawall.client.apacheasync.v4;

import io.seawall.client.apacheasync.Upload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.http.HttpRequest;
import org.apache.http.nio.ContentEncoder;
import org.apache.http.nio.FileContentEncoder;
import org.apache.http.nio.IOControl;
import org.apache.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's request, with the application's body or the recording of it. Only the end of the
 * whole call ends the application's producer.
 */
final class Producer4 extends Generated {
  private final Attempt4 attempt;
  private final Upload upload;
  private final @Nullable ByteBuffer replay;

  Producer4(Attempt4 attempt, Generated first, HttpRequest request, Upload upload)
      throws IOException {
    super(first, request);
    this.attempt = attempt;
    this.upload = upload;
    replay = upload.replay();
    if (replay == null && upload.hasBegun()) {
      // A timeout just as the body ended would have kept the client from rewinding it.
      application.resetRequest();
    }
  }

  @Override
  public void produceContent(ContentEncoder encoder, IOControl control) throws IOException {
    attempt.progress();
    if (replay != null) {
      encoder.write(replay);
      if (!replay.hasRemaining()) {
        encoder.complete();
      }
      return;
    }
    try {
      attempt.enterOrThrow();
      upload.produces();
      // The client ignores a suspension while it has bytes to flush, and then asks again.
      attempt.sourceIsDry(false);
      boolean takesFiles = encoder instanceof FileContentEncoder;
      application.produceContent(
          takesFiles ? new FileEncoder(encoder) : new Encoder(encoder), attempt.watch(control));
      if (encoder.isCompleted()) {
        upload.ends(false);
        attempt.sourceIsDry(false);
      }
    } catch (IOException | RuntimeException thrown) {
      attempt.blame(thrown);
      throw thrown;
    } finally {
      attempt.leave();
    }
  }

  @Override
  public void requestCompleted(HttpContext context) {
    if (replay == null && !attempt.isStopped()) {
      application.requestCompleted(context);
    }
  }

  @Override
  public void resetRequest() throws IOException {
    if (replay == null && !attempt.isStopped()) {
      application.resetRequest();
    }
  }

  @Override
  public void failed(Exception cause) {}

  @Override
  public void close() {}

  private class Encoder implements ContentEncoder {
    final ContentEncoder client;

    Encoder(ContentEncoder client) {
      this.client = client;
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
      attempt.beginWrite();
      try {
        int count = client.write(source);
        upload.wrote(source, count);
        return count;
      } finally {
        attempt.endWrite();
      }
    }

    @Override
    public void complete() throws IOException {
      client.complete();
    }

    @Override
    public boolean isCompleted() {
      return client.isCompleted();
    }
  }

  /** A producer asks for this type to send a file without copying it. */
  private final class FileEncoder extends Encoder implements FileContentEncoder {
    FileEncoder(ContentEncoder client) {
      super(client);
    }

    @Override
    public long transfer(FileChannel source, long position, long count) throws IOException {
      upload.bypassesRecording();
      return ((FileContentEncoder) client).transfer(source, position, count);
    }
  }
}
