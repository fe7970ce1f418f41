package io.seawall.hook;

import io.seawall.jvm.OwnClasses;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Defines those of our classes that link against one copy of an application's library. */
public final class LibraryLoader extends ClassLoader {
  private final String adapterPackage;

  LibraryLoader(@Nullable ClassLoader library, String adapter) {
    super(library);
    adapterPackage = adapter.substring(0, adapter.lastIndexOf('.') + 1);
  }

  Class<?> define(String name, byte[] bytes) {
    return defineClass(name, bytes, 0, bytes.length, LibraryLoader.class.getProtectionDomain());
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith("io.seawall.")) {
      return super.loadClass(name, resolve);
    }
    if (!name.startsWith(adapterPackage)) {
      return Class.forName(name, false, OwnClasses.LOADER);
    }
    try {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : define(name, OwnClasses.bytesOf(name));
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
