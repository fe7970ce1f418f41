package io.seawall.instrument.weave;

import io.seawall.instrument.hook.SampleClient.Api;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;

/** Calls the sample client in each way that Java offers. Tests load it rewritten. */
public final class SampleApplication {
  private SampleApplication() {}

  public static class Driver implements Api {
    final List<String> received;
    final RuntimeException failure;

    public Driver(List<String> received, RuntimeException failure) {
      this.received = received;
      this.failure = failure;
    }

    @Override
    public long mix(int a, double b, String c, long d, boolean e) throws IOException {
      received.add(a + " " + b + " " + c + " " + d + " " + e);
      if (failure != null) {
        throw failure;
      }
      return a + d;
    }

    @Override
    public void ping() throws IOException {
      // Begins with a loop, and so with a stack frame of its own.
      do {
        received.add("ping");
      } while (received.isEmpty());
    }
  }

  /** Declares no exception, and so gets no prologue. */
  public static final class Subclass extends Driver {
    public Subclass(List<String> received) {
      super(received, null);
    }

    @Override
    public void ping() {
      received.add("override");
      try {
        super.ping();
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }
  }

  private interface Action {
    void run() throws IOException;
  }

  public static Object call(String way, List<String> received, RuntimeException failure)
      throws Exception {
    Driver driver = new Driver(received, failure);
    Api api = driver;
    Callable<Long> lambda = () -> api.mix(1, 2.5, "c", 4, true);
    Action reference = api::ping;
    switch (way) {
      case "site" -> {
        return api.mix(1, 2.5, "c", 4, true);
      }
      case "lambda" -> {
        return lambda.call();
      }
      case "vendor type" -> {
        return driver.mix(1, 2.5, "c", 4, true);
      }
      case "method reference" -> reference.run();
      case "reflection" -> Api.class.getMethod("ping").invoke(api);
      case "override" -> ((Api) new Subclass(received)).ping();
      default -> new Subclass(received).ping();
    }
    return null;
  }
}
