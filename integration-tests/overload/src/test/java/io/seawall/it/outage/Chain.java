package io.seawall.it.outage;

import com.example.chain.Service;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.RunningJvm;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Forked services, each of which calls the next. */
final class Chain implements AutoCloseable {
  private final List<RunningJvm> jvms = new ArrayList<>();
  private final List<String> urls = new ArrayList<>();

  /** Without a policy they run without the agent. */
  Chain(int length, String policy, String... options) throws IOException, InterruptedException {
    for (int i = 0; i < length; i++) {
      Jvm jvm = Jvm.of(Service.class).options(options);
      if (i > 0) {
        jvm.options("-Dnext=" + urls.get(0) + "/chain");
      }
      jvms.add(0, (policy == null ? jvm : jvm.policy(policy)).start());
      urls.add(0, "http://127.0.0.1:" + jvms.get(0).readLine());
    }
  }

  URI url(int service, String path) {
    return URI.create(urls.get(service) + path);
  }

  /** Gives the last service an order, and returns the requests that it has had. */
  long tellLast(String order) throws IOException, InterruptedException {
    RunningJvm last = jvms.get(jvms.size() - 1);
    last.send(order);
    return Long.parseLong(last.readLine());
  }

  @Override
  public void close() {
    jvms.forEach(RunningJvm::close);
  }
}
