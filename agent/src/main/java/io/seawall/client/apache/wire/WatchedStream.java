package io.seawall.client.apache.wire;

import io.seawall.client.http.UploadStages;
import java.io.IOException;
import java.io.OutputStream;

/** The stream that an entity writes itself to. */
final class WatchedStream extends OutputStream {
  private final OutputStream network;
  private final UploadStages stages;

  WatchedStream(OutputStream network, UploadStages stages) {
    this.network = network;
    this.stages = stages;
  }

  @Override
  public void write(int value) throws IOException {
    stages.send(() -> network.write(value));
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    stages.send(() -> network.write(bytes, offset, length));
  }

  @Override
  public void flush() throws IOException {
    stages.send(network::flush);
  }

  @Override
  public void close() throws IOException {
    stages.send(network::close);
  }
}
