package io.seawall.benchmarks;

import com.example.stub.Sdk;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** An empty method under a {@code call} policy. */
@State(Scope.Thread)
public class NamedMethod {
  private final Sdk sdk = new Sdk();

  @Setup
  public void check() {
    if (!sdk.isGuarded()) {
      throw new IllegalStateException("The agent does not guard the method");
    }
  }

  @Benchmark
  @Fork(jvmArgsAppend = Hooks.AGENT + "method.yaml")
  public Object named() {
    return sdk.call();
  }
}
