package io.seawall.it.reach.app.tcp;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Clients that have an adapter of their own. */
public final class Neighbours {
  private Neighbours() {}

  /** Takes a URL, a user, a password, a query, and the driver's own timeout in seconds. */
  public static boolean query(String[] words) throws SQLException {
    try (Connection connection = DriverManager.getConnection(words[0], words[1], words[2]);
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(Integer.parseInt(words[4]));
      return statement.execute(words[3]);
    }
  }

  /** Takes a port. */
  public static int grpc(String[] words) {
    MethodDescriptor.Marshaller<InputStream> bytes =
        new MethodDescriptor.Marshaller<InputStream>() {
          @Override
          public InputStream stream(InputStream value) {
            return value;
          }

          @Override
          public InputStream parse(InputStream stream) {
            return stream;
          }
        };
    MethodDescriptor<InputStream, InputStream> method =
        MethodDescriptor.newBuilder(bytes, bytes)
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("shop.Stock/Count")
            .build();
    ManagedChannel channel =
        ManagedChannelBuilder.forAddress("127.0.0.1", Integer.parseInt(words[0]))
            .usePlaintext()
            .build();
    try {
      InputStream request = new ByteArrayInputStream(new byte[1]);
      return ClientCalls.blockingUnaryCall(channel, method, CallOptions.DEFAULT, request)
          .hashCode();
    } finally {
      channel.shutdownNow();
    }
  }
}
