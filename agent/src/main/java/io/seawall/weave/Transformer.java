package io.seawall.weave;

import io.seawall.hook.Hooks;
import io.seawall.hook.LibraryLoader;
import io.seawall.jvm.OwnClasses;
import io.seawall.log.Log;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/** Chooses the classes to rewrite as they load. It works from their bytes and loads none. */
public final class Transformer implements ClassFileTransformer {
  private final HookIndex index;
  private final TypeScan telltales;

  public Transformer(Hooks hooks) {
    index = new HookIndex(hooks);
    telltales = new TypeScan(index.telltaleTypes);
  }

  public void install(Instrumentation instrumentation) throws UnmodifiableClassException {
    // Loaded now: loading them from within transform would need the very classes it is given.
    OwnClasses.isJdk(null);
    isOurs(OwnClasses.LOADER.getParent());

    instrumentation.addTransformer(this, true);
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      if (index.namedClasses.contains(loaded.getName().replace('.', '/'))) {
        instrumentation.retransformClasses(loaded);
      }
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    boolean isJdk = OwnClasses.isJdk(loader);
    try {
      boolean chosen =
          index.namedClasses.contains(name)
              || (!isJdk && !isOurs(loader) && telltales.findsAnyIn(classFile));
      return chosen ? ClassRewriter.rewrite(index, classFile, !isJdk) : null;
    } catch (RuntimeException | LinkageError fault) {
      Log.gap("cannot rewrite " + String.valueOf(name).replace('/', '.') + ": " + fault);
      return null;
    }
  }

  private static boolean isOurs(@Nullable ClassLoader loader) {
    return loader == OwnClasses.LOADER || loader instanceof LibraryLoader;
  }
}
