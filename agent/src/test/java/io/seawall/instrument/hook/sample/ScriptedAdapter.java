package io.seawall.instrument.hook.sample;

import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.Adapter;
import io.seawall.instrument.hook.Invocation;
import io.seawall.instrument.hook.SampleClient;

public final class ScriptedAdapter implements Adapter {
  public ScriptedAdapter(Routes unused) {}

  @Override
  public Object intercept(Invocation invocation) throws Throwable {
    return SampleClient.script.intercept(invocation);
  }
}
