package io.seawall.instrument.hook;

import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;
import java.io.IOException;
import java.security.ProtectionDomain;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Defines those of our classes that link against one copy of an application's library. */
public final class LibraryLoader extends ClassLoader {
  private final ProtectionDomain domain = LibraryLoader.class.getProtectionDomain();
  private final Client client;
  private final String adapterPackage;

  LibraryLoader(@Nullable ClassLoader library, Client client) {
    super(library);
    this.client = client;
    adapterPackage = client.adapter.substring(0, client.adapter.lastIndexOf('.') + 1);
  }

  /** One of our classes that is no adapter, linked against the library of the other class. */
  public static Class<?> loadBeside(Class<?> ofTheLibrary, String name) {
    Client client = new Client(name, ofTheLibrary.getName(), Collections.emptyList());
    LibraryLoader loader =
        Privileged.get(() -> new LibraryLoader(ofTheLibrary.getClassLoader(), client));
    try {
      return loader.loadClass(name);
    } catch (ClassNotFoundException missing) {
      throw new IllegalStateException(missing);
    }
  }

  Class<?> define(String name, byte[] bytes) {
    return defineClass(name, bytes, 0, bytes.length, domain);
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith("io.seawall.")) {
      return super.loadClass(name, resolve);
    }
    if (!name.startsWith(adapterPackage) && !client.borrowed.contains(name)) {
      return Class.forName(name, false, OwnClasses.LOADER);
    }
    try {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : define(name, bytesOf(name));
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private byte[] bytesOf(String name) throws IOException {
    byte[] bytes = OwnClasses.bytesOf(name);
    String from = client.compiledAgainst;
    return from == null ? bytes : PackageRenamer.rename(bytes, from, client.renamedTo);
  }
}
