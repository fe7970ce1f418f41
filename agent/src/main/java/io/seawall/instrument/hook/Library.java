package io.seawall.instrument.hook;

import io.seawall.guard.route.Routes;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.log.Log;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One loaded copy of a client library, with its adapter and its targets. */
final class Library {
  private final Client client;
  private final Routes routes;
  private final @Nullable ClassLoader origin;
  private final LibraryLoader loader;
  private final Map<Hook, Target> targets = new HashMap<>();
  private @Nullable Adapter adapter;

  Library(Client client, Routes routes, @Nullable ClassLoader origin) {
    this.client = client;
    this.routes = routes;
    this.origin = origin;
    loader = new LibraryLoader(OwnClasses.isJdk(origin) ? OwnClasses.LOADER : origin, client);
  }

  synchronized Target target(Hook hook, Class<?> owner) throws ReflectiveOperationException {
    if (targets.isEmpty()) {
      adapter = loadAdapter();
    }
    Target target = targets.get(hook);
    if (target == null) {
      target = new Target(hook, hook.notice ? Invoker.NOTHING : invoker(hook, owner), adapter);
      targets.put(hook, target);
    }
    return target;
  }

  private Invoker invoker(Hook hook, Class<?> owner) throws ReflectiveOperationException {
    if (hook.isProtected()) {
      return new ReflectiveInvoker(hook, owner);
    }
    String name = Invoker.class.getName() + "$" + hook.name + targets.size();
    byte[] bytes = InvokerWriter.write(name, hook, owner.isInterface());
    return (Invoker) loader.define(name, bytes).getConstructor().newInstance();
  }

  private @Nullable Adapter loadAdapter() {
    try {
      ClassLoader from = OwnClasses.isJdk(origin) ? OwnClasses.LOADER : loader;
      Class<?> type = Class.forName(client.adapter, true, from);
      return (Adapter) type.getConstructor(Routes.class).newInstance(routes);
    } catch (ReflectiveOperationException | LinkageError fault) {
      Log.fault("calls through " + client.anchor + " are not protected", fault);
      return null;
    }
  }
}
