package io.seawall.instrument.hook;

import java.io.IOException;
import java.util.List;

/** A small client library, with hooks and an adapter that each test scripts. */
public final class SampleClient {
  public interface Api {
    long mix(int a, double b, String c, long d, boolean e) throws IOException;

    void ping() throws IOException;
  }

  private enum Operation {
    ANY
  }

  private static final String API = "io/seawall/instrument/hook/SampleClient$Api";

  public static final Hooks HOOKS =
      new Hooks(
          List.of(
              new Client(
                  "io.seawall.instrument.hook.sample.ScriptedAdapter",
                  Api.class.getName(),
                  List.of(hook("mix", "(IDLjava/lang/String;JZ)J"), hook("ping", "()V")))));

  public static volatile Adapter script = Invocation::proceed;

  static {
    Dispatcher.install(HOOKS, null);
  }

  private SampleClient() {}

  private static Hook hook(String name, String descriptor) {
    return Hook.around(API, name, descriptor, Operation.ANY)
        .atSitesOf(API)
        .withPrologueWhereItThrows("java/io/IOException");
  }
}
