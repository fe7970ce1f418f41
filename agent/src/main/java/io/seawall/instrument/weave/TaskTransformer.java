package io.seawall.instrument.weave;

import io.seawall.call.TaskEvent;
import io.seawall.jvm.log.Log;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rewrites the JDK's executors and futures, and only once a policy file has a deadline. */
public final class TaskTransformer implements ClassFileTransformer {
  private final Instrumentation instrumentation;
  private boolean installed;

  public TaskTransformer(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** Only the first call has an effect. */
  public synchronized void install() {
    if (installed) {
      return;
    }
    installed = true;
    TaskEvent.prepare();
    List<Class<?>> loaded = new ArrayList<>();
    TaskRewriter.covers("");
    instrumentation.addTransformer(this, true);
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (type.getClassLoader() == null && TaskRewriter.covers(type.getName().replace('.', '/'))) {
        loaded.add(type);
      }
    }
    try {
      if (!loaded.isEmpty()) {
        instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
      }
    } catch (UnmodifiableClassException | RuntimeException | LinkageError fault) {
      cannotFollow(fault);
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (loader != null || name == null || !TaskRewriter.covers(name)) {
      return null;
    }
    try {
      return TaskRewriter.rewrite(name, classFile);
    } catch (RuntimeException | LinkageError fault) {
      cannotFollow(fault);
      return null;
    }
  }

  private static void cannotFollow(Throwable fault) {
    Log.unprotected("cannot rewrite the JDK's executors, so no deadline follows a task: " + fault);
  }
}
