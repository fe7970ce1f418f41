package io.seawall.instrument.weave;

import io.seawall.instrument.hook.Hooks;
import io.seawall.instrument.hook.LibraryLoader;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.log.Log;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses the classes to rewrite as they load. It works from their bytes and loads none. */
public final class Transformer implements ClassFileTransformer {
  /** The packages of the loaders in which monitoring agents keep their own clients. */
  private static final String[] OTHER_AGENTS = {
    "io.opentelemetry.javaagent.", "datadog.trace.", "co.elastic.apm.agent.", "com.newrelic."
  };

  private volatile HookIndex index;
  private boolean watchesSockets;
  private boolean stallsSockets;
  private final TypeScan telltales;
  private final UncoveredClients uncovered;
  private final Predicate<OtherClient> isNamed;

  private volatile @Nullable Consumer<String> listener;

  /** The predicate tells whether the policy file covers a client, so that the log need not. */
  public Transformer(Hooks hooks, Predicate<OtherClient> isNamed) {
    this.isNamed = isNamed;
    index = new HookIndex(hooks, false);
    List<String> types = new ArrayList<>(index.telltaleTypes);
    types.addAll(UncoveredClients.NETTY_CLIENTS);
    telltales = new TypeScan(types);
    uncovered = new UncoveredClients(hooks.clients);
  }

  /** The listener is told the name of each class, as it loads or if it has loaded already. */
  public void install(Instrumentation instrumentation, Consumer<String> classes)
      throws UnmodifiableClassException {
    listener = classes;
    // Loaded now: loading them from within transform would need the very classes it is given.
    OwnClasses.isJdk(null);
    isAnAgents(OwnClasses.LOADER.getParent());
    noteIfUncovered("");
    instrumentation.addTransformer(this, true);
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      String name = loaded.getName().replace('.', '/');
      classes.accept(name);
      if (index.namedClasses.contains(name) && !isAnAgents(loaded.getClassLoader())) {
        instrumentation.retransformClasses(loaded);
      }
    }
  }

  /** Adds or removes the hooks on all sockets. A wait that has begun keeps the code that it has. */
  public synchronized void watchSockets(boolean wanted, Instrumentation instrumentation) {
    if (wanted == watchesSockets) {
      return;
    }
    watchesSockets = wanted;
    index = new HookIndex(index.hooks, wanted, stallsSockets);
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      if (index.socketClasses.contains(loaded.getName().replace('.', '/'))) {
        try {
          instrumentation.retransformClasses(loaded);
        } catch (UnmodifiableClassException | RuntimeException | LinkageError fault) {
          cannotRewrite(loaded.getName(), fault);
        }
      }
    }
  }

  /** Adds or removes a drill's hooks, all at once: a write's hook is safe only with the close's. */
  public synchronized void stallSockets(boolean wanted, Instrumentation instrumentation)
      throws UnmodifiableClassException {
    stallsSockets = wanted;
    index = new HookIndex(index.hooks, watchesSockets, wanted);
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      if (index.stallClasses.contains(loaded.getName().replace('.', '/'))) {
        classes.add(loaded);
      }
    }
    instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (isAnAgents(loader)) {
      return null;
    }
    boolean isJdk = OwnClasses.isJdk(loader);
    try {
      noteIfUncovered(String.valueOf(name));
      if (listener != null) {
        listener.accept(String.valueOf(name));
      }
      boolean chosen = index.namedClasses.contains(name) || (!isJdk && mentionsAClient(classFile));
      if (chosen && !isJdk) {
        note(uncovered.usedBy(String.valueOf(name), classFile));
      }
      return chosen ? ClassRewriter.rewrite(index, classFile, !isJdk) : null;
    } catch (RuntimeException | LinkageError fault) {
      cannotRewrite(String.valueOf(name).replace('/', '.'), fault);
      return null;
    }
  }

  boolean mentionsAClient(byte[] classFile) {
    return telltales.findsAnyIn(classFile);
  }

  public static void cannotRewrite(String className, Throwable fault) {
    Log.unprotected(
        "cannot rewrite " + className + ", so its calls may not be protected: " + fault);
  }

  void noteIfUncovered(String internalName) {
    note(uncovered.of(internalName));
  }

  private void note(@Nullable OtherClient client) {
    if (client != null && !isNamed.test(client)) {
      Log.unprotected(client.warning());
    }
  }

  public static boolean isAnAgents(@Nullable ClassLoader loader) {
    if (loader == null) {
      return false;
    }
    for (String prefix : OTHER_AGENTS) {
      if (loader.getClass().getName().startsWith(prefix)) {
        return true;
      }
    }
    return loader == OwnClasses.LOADER || loader instanceof LibraryLoader;
  }
}
