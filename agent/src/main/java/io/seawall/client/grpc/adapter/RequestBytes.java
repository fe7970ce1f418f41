package io.seawall.client.grpc.adapter;

import io.grpc.Drainable;
import io.grpc.MethodDescriptor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * A request that is to be sent later, or again, is kept as bytes. The application may reuse its
 * message, and a proxy's message is a stream that would be empty the second time.
 */
final class RequestBytes implements MethodDescriptor.Marshaller<byte[]> {
  private static final RequestBytes MARSHALLER = new RequestBytes();

  private RequestBytes() {}

  static <A> MethodDescriptor<byte[], A> takenBy(MethodDescriptor<?, A> method) {
    return method.toBuilder(MARSHALLER, method.getResponseMarshaller()).build();
  }

  static <Q> byte[] of(Q message, MethodDescriptor<Q, ?> method) throws IOException {
    try (InputStream stream = method.streamRequest(message)) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream(stream.available());
      if (stream instanceof Drainable) {
        ((Drainable) stream).drainTo(bytes);
        return bytes.toByteArray();
      }
      byte[] buffer = new byte[512];
      for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
        bytes.write(buffer, 0, count);
      }
      return bytes.toByteArray();
    }
  }

  @Override
  public InputStream stream(byte[] bytes) {
    return new ByteArrayInputStream(bytes);
  }

  @Override
  public byte[] parse(InputStream stream) {
    throw new UnsupportedOperationException("A client parses no request");
  }
}
