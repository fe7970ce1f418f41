package com.example.load;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;

/** A blocking unary call over loopback, and its server. */
public final class GrpcEcho implements Callable<byte[]> {
  private static final MethodDescriptor<byte[], byte[]> ECHO =
      MethodDescriptor.newBuilder(new Bytes(), new Bytes())
          .setFullMethodName("load.Echo/Echo")
          .setType(MethodDescriptor.MethodType.UNARY)
          .build();

  private final Channel channel;

  private final boolean setsDeadline;

  /** Seawall's timeout is gRPC's deadline, which has a cost of its own on both sides. */
  GrpcEcho(int port, boolean setsDeadline) {
    this.setsDeadline = setsDeadline;
    channel = ManagedChannelBuilder.forAddress("127.0.0.1", port).usePlaintext().build();
  }

  public static Server serve() throws IOException {
    ServerServiceDefinition service =
        ServerServiceDefinition.builder("load.Echo")
            .addMethod(
                ECHO,
                ServerCalls.asyncUnaryCall(
                    (request, answer) -> {
                      answer.onNext(request);
                      answer.onCompleted();
                    }))
            .build();
    return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
        .addService(service)
        .build()
        .start();
  }

  @Override
  public byte[] call() {
    CallOptions options =
        setsDeadline ? CallOptions.DEFAULT.withDeadlineAfter(2, MINUTES) : CallOptions.DEFAULT;
    return ClientCalls.blockingUnaryCall(channel, ECHO, options, new byte[16]);
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] message) {
      return new ByteArrayInputStream(message);
    }

    @Override
    public byte[] parse(InputStream stream) {
      try {
        return stream.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
