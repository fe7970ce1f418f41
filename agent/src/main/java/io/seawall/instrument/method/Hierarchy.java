package io.seawall.instrument.method;

import io.seawall.instrument.hook.MethodKey;
import io.seawall.jvm.OwnClasses;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.jar.asm.ClassReader;
import org.jspecify.annotations.Nullable;

/**
 * The types that one class loader sees, by their internal names. It reads class files, since a
 * class that is loaded from within a transformer passes no transformer.
 */
final class Hierarchy {
  private static final Map<ClassLoader, Map<String, List<String>>> PARENTS = new WeakHashMap<>();

  private final ClassLoader loader;
  private final Map<String, List<String>> parents;

  Hierarchy(ClassLoader loader) {
    this.loader = loader;
    synchronized (PARENTS) {
      Map<String, List<String>> known = PARENTS.get(loader);
      if (known == null) {
        known = new ConcurrentHashMap<>();
        PARENTS.put(loader, known);
      }
      parents = known;
    }
  }

  /** For a class that may have no file, as a generated one has none. */
  void remember(ClassReader type) {
    parents.put(type.getClassName(), parentsOf(type));
  }

  /** The class and all its supertypes, but none in {@code java}, where no pattern reaches. */
  Set<String> lineOf(ClassReader type) {
    Set<String> line = new LinkedHashSet<>();
    line.add(type.getClassName());
    for (String parent : parentsOf(type)) {
      collect(parent, false, line);
    }
    return line;
  }

  Set<String> lineOf(String type) {
    Set<String> line = new LinkedHashSet<>();
    collect(type, false, line);
    return line;
  }

  /** What a type declares and inherits. Null if a class file is missing, so that it may be any. */
  @Nullable List<MethodKey> allMethodsOf(String type) {
    Set<String> line = new LinkedHashSet<>();
    collect(type, true, line);
    List<MethodKey> methods = new ArrayList<>();
    for (String each : line) {
      ClassReader file = read(each);
      if (file == null) {
        return null;
      }
      methods.addAll(Outline.of(file));
    }
    return methods;
  }

  List<MethodKey> methodsOf(String type) {
    ClassReader file = read(type);
    return file == null ? Collections.<MethodKey>emptyList() : Outline.of(file);
  }

  private void collect(String type, boolean withJava, Set<String> line) {
    if ((!withJava && type.startsWith("java/")) || !line.add(type)) {
      return;
    }
    List<String> above = parents.get(type);
    if (above == null) {
      ClassReader file = read(type);
      above = file == null ? Collections.<String>emptyList() : parentsOf(file);
      parents.put(type, above);
    }
    for (String parent : above) {
      collect(parent, withJava, line);
    }
  }

  private static List<String> parentsOf(ClassReader type) {
    List<String> above = new ArrayList<>(Arrays.asList(type.getInterfaces()));
    String parent = type.getSuperName();
    if (parent != null && !parent.equals("java/lang/Object")) {
      above.add(parent);
    }
    return above.isEmpty() ? Collections.<String>emptyList() : above;
  }

  private @Nullable ClassReader read(String type) {
    try (InputStream in = loader.getResourceAsStream(type + ".class")) {
      return in == null ? null : new ClassReader(OwnClasses.readAll(in));
    } catch (IOException | RuntimeException unreadable) {
      return null;
    }
  }
}
