package io.seawall.client.grpc.adapter;

import static java.util.Objects.requireNonNull;

import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.seawall.client.NamedField;
import io.seawall.jvm.JdkInternals;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The private fields of gRPC that the adapter reads. They are alike from 1.30 to 1.85. */
final class Internals {
  private static final String MANAGED = "io.grpc.internal.ManagedChannelImpl";
  private static final Field OWNER = field(MANAGED + "$RealChannel", "this$0");
  private static final Field TARGET = field(MANAGED, "target");
  private static final Field EXECUTOR = field(MANAGED, "executor");
  private static final Field SUBCHANNELS = field(MANAGED, "subchannels");
  private static final Field RESOLVER = field(MANAGED, "nameResolver");
  private static final Field DNS_NAME = field("io.grpc.internal.DnsNameResolver", "host");

  /** Later versions wrap the resolver. */
  private static final NamedField WRAPPED = new NamedField("retriedNameResolver");

  private Internals() {}

  static ManagedChannel ownerOf(Channel inner) {
    return (ManagedChannel) requireNonNull(JdkInternals.get(OWNER, inner));
  }

  /** Its {@code authority()} may lack the port, or be overridden. */
  static String targetOf(ManagedChannel channel) {
    return (String) requireNonNull(JdkInternals.get(TARGET, channel));
  }

  static Executor executorOf(ManagedChannel channel) {
    return (Executor) requireNonNull(JdkInternals.get(EXECUTOR, channel));
  }

  /** Whether it has any address to connect to. Read outside gRPC's lock, so it may be stale. */
  static boolean hasSubchannels(ManagedChannel channel) {
    return !((Collection<?>) requireNonNull(JdkInternals.get(SUBCHANNELS, channel))).isEmpty();
  }

  /** The name that it looks up, or null if its resolver is not gRPC's own for DNS. */
  static @Nullable String dnsNameOf(ManagedChannel channel) {
    Object resolver = JdkInternals.get(RESOLVER, channel);
    for (; resolver != null; resolver = WRAPPED.of(resolver)) {
      if (DNS_NAME.getDeclaringClass().isInstance(resolver)) {
        return (String) JdkInternals.get(DNS_NAME, resolver);
      }
    }
    return null;
  }

  private static Field field(String owner, String name) {
    try {
      return JdkInternals.field(Class.forName(owner, false, Channel.class.getClassLoader()), name);
    } catch (ReflectiveOperationException unknownVersion) {
      throw new IllegalStateException(unknownVersion);
    }
  }
}
