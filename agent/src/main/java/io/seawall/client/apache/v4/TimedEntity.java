package io.seawall.client.apache.v4;

import io.seawall.client.apache.Download;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.http.HttpEntity;
import org.apache.http.conn.EofSensorInputStream;
import org.apache.http.entity.HttpEntityWrapper;
import org.jspecify.annotations.Nullable;

/** Gives a {@link Download} the type that version 4 has for a body. */
final class TimedEntity extends HttpEntityWrapper {
  final Download download;

  TimedEntity(HttpEntity body, Download download) {
    super(body);
    this.download = download;
  }

  @Override
  public InputStream getContent() throws IOException {
    InputStream source = download.open();
    return source instanceof EofSensorInputStream
        ? new Sensor((EofSensorInputStream) source)
        : download.timed(source);
  }

  @Override
  public void writeTo(@Nullable OutputStream out) throws IOException {
    download.writeTo(out);
  }

  @Override
  @SuppressWarnings("deprecation")
  public void consumeContent() throws IOException {
    download.closeWith(super::consumeContent);
  }

  /** Applications cast the stream to this type, to drop a large body without reading it. */
  private final class Sensor extends EofSensorInputStream {
    private final EofSensorInputStream source;
    private final InputStream timed;

    Sensor(EofSensorInputStream source) {
      super(source, null);
      this.source = source;
      timed = download.timed(source);
    }

    @Override
    public int read() throws IOException {
      return timed.read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return timed.read(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      timed.close();
    }

    @Override
    public void abortConnection() throws IOException {
      download.dropped();
      source.abortConnection();
    }
  }
}
