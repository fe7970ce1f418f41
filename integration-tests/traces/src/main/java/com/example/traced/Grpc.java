package com.example.traced;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** One unary method, whose messages are text. */
public final class Grpc implements MethodDescriptor.Marshaller<String> {
  public static final MethodDescriptor<String, String> GET =
      MethodDescriptor.newBuilder(new Grpc(), new Grpc())
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("shop.Stock/Get")
          .build();

  static String call(String address, boolean async) throws Exception {
    ManagedChannel channel = ManagedChannelBuilder.forTarget(address).usePlaintext().build();
    try {
      return async
          ? ClientCalls.futureUnaryCall(channel.newCall(GET, CallOptions.DEFAULT), "").get()
          : ClientCalls.blockingUnaryCall(channel, GET, CallOptions.DEFAULT, "");
    } finally {
      channel.shutdown();
    }
  }

  @Override
  public InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  @Override
  public String parse(InputStream in) {
    try {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
