package io.seawall.client.apacheasync.v5;

import io.seawall.client.apacheasync.Upload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.apache.hc.core5.http.nio.DataStreamChannel;
import org.jspecify.annotations.Nullable;

/** One attempt's request body: the application's producer, or the recording of its bytes. */
final class Producer5 implements AsyncEntityProducer {
  private final Attempt5 attempt;
  private final AsyncEntityProducer application;
  private final Upload upload;
  private final @Nullable ByteBuffer replay;

  /** Counts the signs that the producer has more, which come from any thread. */
  private int wakeUps;

  Producer5(Attempt5 attempt, AsyncEntityProducer application, Upload upload) {
    this.attempt = attempt;
    this.application = application;
    this.upload = upload;
    replay = upload.replay();
    if (replay == null && upload.hasBegun()) {
      // This is how the client itself rewinds a producer.
      application.releaseResources();
    }
  }

  @Override
  public int available() {
    if (isOver()) {
      return 0;
    }
    if (replay != null) {
      return Integer.MAX_VALUE;
    }
    int before = wakeUps();
    int available = application.available();
    synchronized (this) {
      attempt.sourceIsDry(available <= 0 && wakeUps == before && upload.isUnderWay());
    }
    return available;
  }

  @Override
  public void produce(DataStreamChannel channel) throws IOException {
    if (isOver()) {
      return;
    }
    attempt.progress();
    if (replay != null) {
      channel.write(replay);
      if (!replay.hasRemaining()) {
        channel.endStream();
      }
      return;
    }
    Channel watched = new Channel(channel);
    try {
      if (attempt.enter()) {
        upload.produces();
        application.produce(watched);
      }
    } catch (IOException | RuntimeException thrown) {
      if (!watched.broke) {
        attempt.failsLocally();
      }
      throw thrown;
    } finally {
      attempt.leave();
    }
  }

  /** The producer may be at work for the next attempt by now. */
  private boolean isOver() {
    return attempt.isStopped() || attempt.holdsResponse();
  }

  private synchronized int wakeUps() {
    return wakeUps;
  }

  private synchronized void wakeUp() {
    wakeUps++;
    attempt.sourceIsDry(false);
  }

  @Override
  public void failed(Exception cause) {
    if (!isOver()) {
      application.failed(cause);
    }
  }

  @Override
  public void releaseResources() {
    if (!isOver()) {
      application.releaseResources();
    }
  }

  @Override
  public boolean isRepeatable() {
    return application.isRepeatable();
  }

  @Override
  public long getContentLength() {
    return application.getContentLength();
  }

  @Override
  public String getContentType() {
    return application.getContentType();
  }

  @Override
  public String getContentEncoding() {
    return application.getContentEncoding();
  }

  @Override
  public boolean isChunked() {
    return application.isChunked();
  }

  @Override
  public Set<String> getTrailerNames() {
    return application.getTrailerNames();
  }

  private final class Channel implements DataStreamChannel {
    private final DataStreamChannel client;
    volatile boolean broke;

    Channel(DataStreamChannel client) {
      this.client = client;
    }

    @Override
    public void requestOutput() {
      wakeUp();
      client.requestOutput();
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
      broke = true;
      int count;
      attempt.beginWrite();
      try {
        count = client.write(source);
      } finally {
        attempt.endWrite();
      }
      broke = false;
      upload.wrote(source, count);
      if (source.hasRemaining()) {
        wakeUp();
      }
      return count;
    }

    @Override
    public void endStream() throws IOException {
      endStream(null);
    }

    @Override
    public void endStream(@Nullable List<? extends Header> trailers) throws IOException {
      upload.ends(trailers != null && !trailers.isEmpty());
      wakeUp();
      broke = true;
      client.endStream(trailers);
      broke = false;
    }
  }
}
