package io.seawall.hook.sample;

import io.seawall.hook.Adapter;
import io.seawall.hook.Invocation;
import io.seawall.hook.SampleClient;
import io.seawall.route.Routes;

public final class ScriptedAdapter implements Adapter {
  public ScriptedAdapter(Routes unused) {}

  @Override
  public Object intercept(Invocation invocation) throws Throwable {
    return SampleClient.script.intercept(invocation);
  }
}
