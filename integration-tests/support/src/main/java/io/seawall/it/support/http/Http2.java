package io.seawall.it.support.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.message.BasicHeader;
import org.apache.hc.core5.http2.hpack.HPackDecoder;
import org.apache.hc.core5.http2.hpack.HPackEncoder;
import org.apache.hc.core5.util.ByteArrayBuffer;

/** The server's side of HTTP/2, frame by frame, since a real server will not misbehave on cue. */
final class Http2 {
  private static final int DATA = 0;
  private static final int HEADERS = 1;
  private static final int RST_STREAM = 3;
  private static final int SETTINGS = 4;
  private static final int PING = 6;
  private static final int WINDOW_UPDATE = 8;
  private static final int CONTINUATION = 9;
  private static final int END_STREAM = 1;
  private static final int ACK = 1;
  private static final int END_HEADERS = 4;
  private static final short MAX_CONCURRENT_STREAMS = 3;
  private static final int INITIAL_WINDOW_SIZE = 4;
  private static final short ENABLE_CONNECT_PROTOCOL = 8;
  private static final int INTERNAL_ERROR = 2;
  private static final int MAX_FRAME = 16_384;
  private static final int DEFAULT_WINDOW = 65_535;
  private static final int WIDE_WINDOW = 64 << 20;
  private static final int TABLE_SIZE = 4096;
  private static final int PREFACE_LENGTH = 24;

  private final Connection connection;
  private final DataInputStream in;
  private final HPackDecoder decoder = new HPackDecoder(TABLE_SIZE, ISO_8859_1);
  private final HPackEncoder encoder = new HPackEncoder(TABLE_SIZE, ISO_8859_1);
  private final Map<Integer, Stream> streams = new ConcurrentHashMap<>();
  private final Semaphore connectionWindow = new Semaphore(DEFAULT_WINDOW);
  private int streamWindow = DEFAULT_WINDOW;

  Http2(Connection connection, DataInputStream in) throws IOException {
    this.connection = connection;
    this.in = in;
    ByteBuffer settings = ByteBuffer.allocate(connection.server.offersWebSockets ? 12 : 6);
    if (connection.server.offersWebSockets) {
      settings.putShort(ENABLE_CONNECT_PROTOCOL).putInt(1);
    }
    settings.putShort(MAX_CONCURRENT_STREAMS);
    send(SETTINGS, 0, 0, settings.putInt(connection.server.mostStreams).array());
  }

  void run() throws IOException, InterruptedException {
    while (true) {
      readFrame();
    }
  }

  /** The request that asked for the upgrade becomes stream 1. */
  void runUpgraded(Map<String, String> head, byte[] body) throws IOException, InterruptedException {
    in.skipNBytes(PREFACE_LENGTH);
    readFrame();
    Stream first = open(1, head);
    first.received.writeBytes(body);
    connection.answer(first);
    run();
  }

  private void readFrame() throws IOException, InterruptedException {
    int lengthAndType = in.readInt();
    int flags = in.readUnsignedByte();
    int id = in.readInt();
    byte[] payload = new byte[lengthAndType >>> 8];
    in.readFully(payload);
    Stream stream = streams.get(id);
    switch (lengthAndType & 0xff) {
      case HEADERS -> answerIfComplete(open(id, decode(payload)), flags);
      case DATA -> receive(stream, payload, flags);
      case RST_STREAM -> stream.abandon();
      case SETTINGS -> acknowledge(SETTINGS, flags, applySettings(ByteBuffer.wrap(payload)));
      case PING -> acknowledge(PING, flags, payload);
      case WINDOW_UPDATE ->
          (id == 0 ? connectionWindow : stream.window).release(ByteBuffer.wrap(payload).getInt());
      default -> {}
    }
  }

  private Stream open(int id, Map<String, String> head) {
    Stream stream = new Stream(id, head);
    streams.put(id, stream);
    connection.arrived(stream);
    return stream;
  }

  private Map<String, String> decode(byte[] block) throws IOException {
    Map<String, String> head = new HashMap<>();
    try {
      for (Header header : decoder.decodeHeaders(ByteBuffer.wrap(block))) {
        head.merge(header.getName(), header.getValue(), (a, b) -> a + ", " + b);
      }
    } catch (HttpException e) {
      throw new IOException(e);
    }
    return head;
  }

  private void receive(Stream stream, byte[] data, int flags)
      throws IOException, InterruptedException {
    stream.received.writeBytes(data);
    if (connection.server.blocksSocket()) {
      send(WINDOW_UPDATE, 0, 0, bytesOf(WIDE_WINDOW));
      send(WINDOW_UPDATE, 0, stream.id, bytesOf(WIDE_WINDOW));
      connection.server.awaitUploadsRead();
    }
    if (data.length > 0) {
      send(WINDOW_UPDATE, 0, 0, bytesOf(data.length));
      if (connection.server.readsUploads()) {
        send(WINDOW_UPDATE, 0, stream.id, bytesOf(data.length));
      }
    }
    answerIfComplete(stream, flags);
  }

  private void answerIfComplete(Stream stream, int flags) {
    if ((flags & END_STREAM) != 0) {
      connection.answer(stream);
    }
  }

  private byte[] applySettings(ByteBuffer settings) {
    while (settings.hasRemaining()) {
      int key = settings.getShort();
      int value = settings.getInt();
      streamWindow = key == INITIAL_WINDOW_SIZE ? value : streamWindow;
    }
    return new byte[0];
  }

  private void acknowledge(int type, int flags, byte[] payload) throws IOException {
    if ((flags & ACK) == 0) {
      send(type, ACK, 0, payload);
    }
  }

  private void send(int type, int flags, int id, byte[] payload) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(9 + payload.length);
    frame.putInt(payload.length << 8 | type).put((byte) flags).putInt(id).put(payload);
    connection.send(frame.array());
  }

  private static byte[] bytesOf(int value) {
    return ByteBuffer.allocate(4).putInt(value).array();
  }

  private final class Stream extends Exchange {
    final int id;
    final Semaphore window = new Semaphore(streamWindow);

    Stream(int id, Map<String, String> head) {
      super(Http2.this.connection, head);
      this.id = id;
    }

    @Override
    public void respond(int status, String... headers) throws IOException {
      List<Header> fields = new ArrayList<>(List.of(new BasicHeader(":status", status)));
      for (String header : headers) {
        String[] parts = header.split(": ?", 2);
        fields.add(new BasicHeader(parts[0].toLowerCase(Locale.ROOT), parts[1]));
      }
      sendFields(HEADERS, END_HEADERS, fields);
    }

    /** No other frame may come inside a header block, so this holds the whole connection. */
    @Override
    public void dripHead(long pauseMillis) throws IOException, InterruptedException {
      List<Header> more = List.of(new BasicHeader("x-drip", "more"));
      synchronized (connection) {
        sendFields(HEADERS, 0, List.of(new BasicHeader(":status", 200)));
        try {
          while (true) {
            pause(pauseMillis);
            sendFields(CONTINUATION, 0, more);
          }
        } finally {
          sendFields(CONTINUATION, END_HEADERS, more);
        }
      }
    }

    private void sendFields(int type, int flags, List<Header> fields) throws IOException {
      synchronized (connection) {
        ByteArrayBuffer block = new ByteArrayBuffer(128);
        encoder.encodeHeaders(block, fields, false);
        send(type, flags, id, block.toByteArray());
      }
    }

    @Override
    public void write(byte[] part) throws IOException, InterruptedException {
      for (int from = 0; from < part.length; from += MAX_FRAME) {
        byte[] data = Arrays.copyOfRange(part, from, Math.min(part.length, from + MAX_FRAME));
        spend(window, data.length);
        spend(connectionWindow, data.length);
        send(DATA, 0, id, data);
      }
    }

    private void spend(Semaphore credit, int bytes) throws IOException, InterruptedException {
      do {
        pause(0);
      } while (!credit.tryAcquire(bytes, 50, TimeUnit.MILLISECONDS));
    }

    @Override
    void sendEnd() throws IOException {
      send(DATA, END_STREAM, id, new byte[0]);
    }

    @Override
    void sendReset() throws IOException {
      send(RST_STREAM, 0, id, bytesOf(INTERNAL_ERROR));
    }
  }
}
