package io.seawall.instrument.method;

import io.seawall.instrument.hook.MethodKey;
import io.seawall.instrument.weave.LoadedClasses;
import io.seawall.instrument.weave.Transformer;
import io.seawall.jvm.HelperThreads;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;
import io.seawall.jvm.log.Log;
import io.seawall.policy.match.CallPattern;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.jar.asm.ClassReader;
import org.jspecify.annotations.Nullable;

/** Hooks the methods that policies name, as classes load and whenever the patterns change. */
public final class MethodTransformer implements ClassFileTransformer {
  /** Bounded, since rewriting a class may need a lock of the loader that waits for it. */
  private static final long PATIENCE_MILLIS = 2_000;

  private final Instrumentation instrumentation;
  private volatile Coverage coverage = new Coverage(Collections.<CallPattern>emptyList());

  /** Names, which pin no class loader. */
  private final Set<String> hooked = ConcurrentHashMap.newKeySet();

  /** The supertypes that are left to the thread that is going through the loaded classes. */
  private final Set<String> toRevisit = ConcurrentHashMap.newKeySet();

  public MethodTransformer(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
    // Loaded now: loading them from within transform would need the very classes it is given.
    InterruptRewriter.covers(AbstractInterruptibleChannel.class.getName());
    instrumentation.addTransformer(this, true);
  }

  /** Adds and removes hooks. A call that has begun keeps the code that it has. */
  public synchronized void fit(List<CallPattern> patterns) {
    Coverage before = coverage;
    if (patterns.toString().equals(before.patterns.toString())) {
      return;
    }
    Coverage next = new Coverage(patterns);
    coverage = next;
    Set<String> stale = new HashSet<>(hooked);
    hooked.removeAll(stale);
    boolean switches = patterns.isEmpty() != before.patterns.isEmpty();
    List<Class<?>> chosen = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      String name = type.getName().replace('.', '/');
      if (InterruptRewriter.covers(name)
          ? switches
          : mayRewrite(type)
              && (stale.contains(name)
                  || MethodKey.isAnSshChannel(name)
                  || isOfANamedType(type, next))) {
        chosen.add(type);
      }
    }
    LoadedClasses.retransformInBatches(chosen, instrumentation);
    Set<String> supertypes = new HashSet<>(toRevisit);
    toRevisit.removeAll(supertypes);
    LoadedClasses.retransformInBatches(loadedOf(supertypes), instrumentation);
  }

  /** Whether it has covered a method of any class that was loaded. */
  public boolean hasUsed(CallPattern pattern) {
    for (CallPattern used : coverage.used) {
      if (used.toString().equals(pattern.toString())) {
        return true;
      }
    }
    return false;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    Coverage wanted = coverage;
    if (wanted.patterns.isEmpty() || Transformer.isAnAgents(loader)) {
      return null;
    }
    try {
      if (loader == null || OwnClasses.isJdk(loader)) {
        return ofTheJdk(name, classFile, wanted);
      }
      // The application may have no right to read its own class files.
      return Privileged.<byte @Nullable []>get(
          new PrivilegedAction<byte @Nullable []>() {
            @Override
            public byte @Nullable [] run() {
              return rewrite(new ClassReader(classFile), new Hierarchy(loader), wanted);
            }
          });
    } catch (RuntimeException | LinkageError fault) {
      Transformer.cannotRewrite(String.valueOf(name).replace('/', '.'), fault);
      return null;
    }
  }

  private static byte @Nullable [] ofTheJdk(
      @Nullable String name, byte[] classFile, Coverage wanted) {
    if (name != null && wanted.names(name)) {
      Log.unprotected(
          "the JDK's own class loader has loaded "
              + name.replace('/', '.')
              + ", so its methods are not protected");
    }
    return InterruptRewriter.covers(name) ? InterruptRewriter.rewrite(classFile) : null;
  }

  private byte @Nullable [] rewrite(ClassReader type, Hierarchy hierarchy, Coverage wanted) {
    Set<String> supertypes = new HashSet<>();
    List<MethodKey> methods = wanted.methodsOf(type, hierarchy, supertypes);
    wanted.noteLambdasIn(type, hierarchy);
    if (!supertypes.isEmpty()) {
      revisit(supertypes);
    }
    if (methods.isEmpty()) {
      return null;
    }
    hooked.add(type.getClassName());
    return MethodRewriter.rewrite(type, methods);
  }

  /** Takes another thread, since the JVM calls no transformer from within one. */
  private void revisit(Set<String> supertypes) {
    if (Thread.holdsLock(this)) {
      toRevisit.addAll(supertypes);
      return;
    }
    List<Class<?>> loaded = loadedOf(supertypes);
    if (loaded.isEmpty()) {
      return;
    }
    Thread helper =
        new HelperThreads("rewrite")
            .newThread(
                new Runnable() {
                  @Override
                  public void run() {
                    LoadedClasses.retransformInBatches(loaded, instrumentation);
                  }
                });
    try {
      helper.start();
      helper.join(PATIENCE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (OutOfMemoryError noThread) {
      Transformer.cannotRewrite(loaded.get(0).getName(), noThread);
    }
  }

  private List<Class<?>> loadedOf(Set<String> names) {
    List<Class<?>> loaded = new ArrayList<>();
    if (!names.isEmpty()) {
      for (Class<?> type : instrumentation.getAllLoadedClasses()) {
        if (names.contains(type.getName().replace('.', '/')) && mayRewrite(type)) {
          loaded.add(type);
        }
      }
    }
    return loaded;
  }

  /** Java 8 offers a lambda's class, whose name has a slash, and then fails on it. */
  private boolean mayRewrite(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return !OwnClasses.isJdk(loader)
        && !Transformer.isAnAgents(loader)
        && instrumentation.isModifiableClass(type)
        && type.getName().indexOf('/') < 0;
  }

  private static boolean isOfANamedType(@Nullable Class<?> type, Coverage coverage) {
    if (type == null) {
      return false;
    }
    for (Class<?> implemented : type.getInterfaces()) {
      if (isOfANamedType(implemented, coverage)) {
        return true;
      }
    }
    return coverage.names(type.getName()) || isOfANamedType(type.getSuperclass(), coverage);
  }
}
