package io.seawall.it.grpc.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.Marshaller;
import io.grpc.MethodDescriptor.MethodType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Methods whose messages are text, so that no compiler of schemas is needed. */
public final class Methods {
  /** A request that the application's own marshaller cannot write. */
  public static final String UNWRITABLE = "unwritable";

  private static final Marshaller<String> TEXT =
      new Marshaller<String>() {
        @Override
        public InputStream stream(String text) {
          if (text.equals(UNWRITABLE)) {
            throw new IllegalArgumentException(text);
          }
          return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream stream) {
          try {
            return new String(ByteStreams.toByteArray(stream), UTF_8);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private static final Marshaller<InputStream> PROXIED =
      new Marshaller<InputStream>() {
        @Override
        public InputStream stream(InputStream message) {
          return message;
        }

        @Override
        public InputStream parse(InputStream stream) {
          return stream;
        }
      };

  private Methods() {}

  public static MethodDescriptor<String, String> of(String name, MethodType type) {
    return MethodDescriptor.newBuilder(TEXT, TEXT).setFullMethodName(name).setType(type).build();
  }

  /** As a proxy has it: the request can be read only once. */
  static MethodDescriptor<InputStream, String> proxied(String name) {
    return of(name, MethodType.UNARY).toBuilder(PROXIED, TEXT).build();
  }
}
