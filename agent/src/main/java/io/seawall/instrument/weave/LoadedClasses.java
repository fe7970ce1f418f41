package io.seawall.instrument.weave;

import io.seawall.jvm.OwnClasses;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;

/** Rewrites the classes that an application loaded before the agent was attached. */
public final class LoadedClasses {
  /** The JVM pauses all threads while it redefines a batch. */
  private static final int BATCH = 25;

  private LoadedClasses() {}

  /** Returns how many went through the transformer. */
  public static int rewrite(Transformer transformer, Instrumentation instrumentation) {
    List<Class<?>> chosen = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      ClassLoader loader = type.getClassLoader();
      if (!Transformer.isAnAgents(loader)) {
        transformer.noteIfUncovered(type.getName().replace('.', '/'));
        // Java 8 offers a lambda's class, whose name has a slash, and then fails on it.
        if (!OwnClasses.isJdk(loader)
            && instrumentation.isModifiableClass(type)
            && type.getName().indexOf('/') < 0
            && mayMentionAClient(type, transformer)) {
          chosen.add(type);
        }
      }
    }
    return retransformInBatches(chosen, instrumentation);
  }

  /** Logs those that fail, and returns how many did not. */
  public static int retransformInBatches(List<Class<?>> chosen, Instrumentation instrumentation) {
    int rewritten = 0;
    for (int from = 0; from < chosen.size(); from += BATCH) {
      List<Class<?>> batch = chosen.subList(from, Math.min(chosen.size(), from + BATCH));
      rewritten += retransform(batch, instrumentation);
    }
    return rewritten;
  }

  /** Reads the class's file, since to retransform every class would stall a service for seconds. */
  private static boolean mayMentionAClient(Class<?> type, Transformer transformer) {
    String file = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(file)) {
      return in == null || transformer.mentionsAClient(OwnClasses.readAll(in));
    } catch (IOException | RuntimeException unreadable) {
      return true;
    }
  }

  private static int retransform(List<Class<?>> batch, Instrumentation instrumentation) {
    try {
      instrumentation.retransformClasses(batch.toArray(new Class<?>[0]));
      return batch.size();
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError fault) {
      if (batch.size() == 1) {
        // A class that cannot be linked is one that the application cannot use either.
        if (!(fault instanceof NoClassDefFoundError || fault instanceof InternalError)) {
          Transformer.cannotRewrite(batch.get(0).getName(), fault);
        }
        return 0;
      }
      int half = batch.size() / 2;
      return retransform(batch.subList(0, half), instrumentation)
          + retransform(batch.subList(half, batch.size()), instrumentation);
    }
  }
}
