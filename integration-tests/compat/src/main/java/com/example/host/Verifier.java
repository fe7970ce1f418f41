package com.example.host;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Links every class of the given jars, which verifies it, and prints its members or its error. */
public final class Verifier {
  private Verifier() {}

  public static void main(String[] jars) throws IOException {
    List<URL> all = new ArrayList<>();
    for (String jar : jars) {
      all.add(new File(jar).toURI().toURL());
    }
    for (int i = 0; i < jars.length; i++) {
      List<URL> ownFirst = new ArrayList<>(all);
      ownFirst.add(0, all.get(i));
      StringBuilder lines = new StringBuilder();
      try (JarFile jar = new JarFile(jars[i]);
          URLClassLoader loader =
              new URLClassLoader(
                  ownFirst.toArray(new URL[0]), ClassLoader.getSystemClassLoader().getParent())) {
        jar.stream()
            .map(JarEntry::getName)
            .filter(name -> name.endsWith(".class") && !name.contains("-"))
            .forEach(
                name -> lines.append(name).append(' ').append(shapeOf(name, loader)).append('\n'));
      }
      System.out.print(lines);
    }
  }

  private static String shapeOf(String file, ClassLoader loader) {
    try {
      Class<?> type =
          Class.forName(file.replaceFirst("\\.class$", "").replace('/', '.'), false, loader);
      return "members "
          + Stream.<Object[]>of(
                  type.getDeclaredMethods(),
                  type.getDeclaredFields(),
                  type.getDeclaredConstructors(),
                  type.getInterfaces())
              .flatMap(Stream::of)
              .mapToInt(member -> member.toString().hashCode())
              .sum();
    } catch (VerifyError | ClassFormatError failure) {
      return failure.getClass().getName();
    } catch (ClassNotFoundException | LinkageError | SecurityException failure) {
      // Which missing or mismatched dependency is met first varies, also with no agent.
      return "lacks a dependency";
    }
  }
}
