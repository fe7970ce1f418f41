package com.example.bank;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Scanner;

/** Two unary methods on one channel. It blocks for an odd number, and not for an even one. */
public final class Grpc implements Client {
  public static final MethodDescriptor<String, String> READ = unary("Notices/Read");
  public static final MethodDescriptor<String, String> WRITE = unary("Notices/Write");

  private final Channel channel;

  Grpc(String target) {
    channel = ManagedChannelBuilder.forTarget(target).usePlaintext().build();
  }

  @Override
  public String exchange(int id, boolean write) throws Exception {
    MethodDescriptor<String, String> method = write ? WRITE : READ;
    if (id % 2 == 1) {
      return ClientCalls.blockingUnaryCall(channel, method, CallOptions.DEFAULT, Client.text(id));
    }
    ClientCall<String, String> call = channel.newCall(method, CallOptions.DEFAULT);
    return ClientCalls.futureUnaryCall(call, Client.text(id)).get();
  }

  private static MethodDescriptor<String, String> unary(String name) {
    return MethodDescriptor.newBuilder(new Word(), new Word())
        .setFullMethodName(name)
        .setType(MethodDescriptor.MethodType.UNARY)
        .build();
  }

  private static final class Word implements MethodDescriptor.Marshaller<String> {
    @Override
    public String parse(InputStream message) {
      return new Scanner(message, UTF_8).next();
    }

    @Override
    public InputStream stream(String word) {
      return new ByteArrayInputStream(word.getBytes(UTF_8));
    }
  }
}
