package io.seawall.it.grpc;

import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Tier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A version of gRPC with one transport, and the Java that it runs on. */
enum Version {
  OLDEST_SHADED(8, "grpc-.*|netty-.*"),
  NEWEST_SHADED(Runtime.version().feature(), "grpc-netty-[0-9].*|netty-.*"),
  NEWEST(25, "grpc-netty-shaded-.*");

  private final int java;

  /** Of the jars of the newest version and of all else that the applications need. */
  private final String leftOut;

  Version(int java, String leftOut) {
    this.java = java;
    this.leftOut = leftOut;
  }

  static Stream<Version> chosen() {
    return Tier.select(Stream.of(values()), version -> version == NEWEST_SHADED);
  }

  Jvm jvmOf(Class<?> main) throws IOException {
    Jvm jvm = Jvm.of(main).on(java == Runtime.version().feature() ? Jdk.current() : Jdk.of(java));
    try (Stream<Path> jars = Files.list(Path.of("target/newest"))) {
      jars.filter(jar -> !jar.getFileName().toString().matches(leftOut)).forEach(jvm::withJars);
    }
    return this == OLDEST_SHADED ? jvm.withJarsIn(Path.of("target/oldest")) : jvm;
  }
}
