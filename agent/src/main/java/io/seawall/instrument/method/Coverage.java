package io.seawall.instrument.method;

import io.seawall.instrument.hook.MethodKey;
import io.seawall.jvm.log.Log;
import io.seawall.policy.match.CallPattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Which methods one set of patterns may cover. It errs towards too many, since each call is matched
 * again by the class of its receiver.
 */
final class Coverage {
  private static final int INVOKE_DYNAMIC = 18;

  final List<CallPattern> patterns;

  /** Those that have covered a method of a loaded class. */
  final Set<CallPattern> used = ConcurrentHashMap.newKeySet();

  /** The methods, as {@code owner.name}, that are covered only as a subclass inherits them. */
  private final Set<String> inherited = ConcurrentHashMap.newKeySet();

  private final Set<String> bequeathers = ConcurrentHashMap.newKeySet();

  Coverage(List<CallPattern> patterns) {
    this.patterns = patterns;
  }

  boolean names(String internalName) {
    String name = internalName.replace('/', '.');
    for (CallPattern pattern : patterns) {
      if (pattern.coversType(name)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The methods to rewrite in a class.
   *
   * @param revisit takes the supertypes in which more is covered than was known
   */
  List<MethodKey> methodsOf(ClassReader type, Hierarchy hierarchy, Set<String> revisit) {
    String self = type.getClassName();
    Set<String> line = hierarchy.lineOf(type);
    List<Named> named = new ArrayList<>(0);
    for (String each : line) {
      if (names(each)) {
        named.add(new Named(each, hierarchy.allMethodsOf(each)));
      }
    }
    if (named.isEmpty() && !bequeathers.contains(self) && !MethodKey.isAnSshChannel(self)) {
      return new ArrayList<>(0);
    }
    hierarchy.remember(type);
    for (String above : line) {
      if (!above.equals(self)) {
        noteInherited(above, named, hierarchy, revisit);
      }
    }
    Set<String> accessors = Accessors.of(type);
    List<MethodKey> chosen = new ArrayList<>();
    for (MethodKey method : Outline.of(type)) {
      boolean covered =
          method.isOfAnSshChannel()
              || (method.isInherited() && inherited.contains(self + "." + method.name));
      for (Named each : named) {
        covered |= Outline.hasCode(method) && each.covers(method);
      }
      if (covered
          && Outline.hasCode(method)
          && (!accessors.contains(method.name + method.descriptor) || spellsOut(method.name))) {
        chosen.add(method);
      }
    }
    return chosen;
  }

  /** The JVM shows no transformer the class of a lambda. */
  void noteLambdasIn(ClassReader type, Hierarchy hierarchy) {
    char[] buffer = new char[type.getMaxStringLength()];
    for (int item = 1; item < type.getItemCount(); item++) {
      int at = type.getItem(item);
      if (at != 0 && type.readByte(at - 1) == INVOKE_DYNAMIC) {
        int nameAndType = type.getItem(type.readUnsignedShort(at + 2));
        String method = type.readUTF8(nameAndType, buffer);
        Type made = Type.getReturnType(type.readUTF8(nameAndType + 2, buffer));
        if (made.getSort() == Type.OBJECT && covers(made.getInternalName(), method, hierarchy)) {
          Log.unprotected(
              "a lambda or method reference for "
                  + (made.getClassName() + "#" + method)
                  + (" in " + type.getClassName().replace('/', '.'))
                  + " is not protected; name the method that it calls");
        }
      }
    }
  }

  private boolean spellsOut(String method) {
    for (CallPattern pattern : patterns) {
      if (pattern.spellsOut(method)) {
        return true;
      }
    }
    return false;
  }

  private boolean covers(String type, String method, Hierarchy hierarchy) {
    for (CallPattern pattern : patterns) {
      if (pattern.coversMethod(method)) {
        for (String each : hierarchy.lineOf(type)) {
          if (pattern.coversType(each.replace('/', '.'))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private void noteInherited(
      String above, List<Named> named, Hierarchy hierarchy, Set<String> revisit) {
    Set<String> itsOwnLine = hierarchy.lineOf(above);
    for (Named each : named) {
      if (itsOwnLine.contains(each.name)) {
        continue;
      }
      for (MethodKey method : hierarchy.methodsOf(above)) {
        if (method.isInherited()
            && Outline.hasCode(method)
            && each.covers(method)
            && inherited.add(above + "." + method.name)) {
          bequeathers.add(above);
          revisit.add(above);
        }
      }
    }
  }

  /** A type that a pattern names. */
  private final class Named {
    final String name;
    private final boolean mayHaveAny;
    private final Set<String> methods = new HashSet<>();

    Named(String name, @Nullable List<MethodKey> all) {
      this.name = name;
      mayHaveAny = all == null;
      for (MethodKey method : all == null ? Collections.<MethodKey>emptyList() : all) {
        if (method.mayOverride()) {
          methods.add(method.name + "." + method.parameters());
        }
      }
    }

    boolean covers(MethodKey method) {
      boolean has =
          method.owner.equals(name)
              || (method.mayOverride()
                  && (mayHaveAny || methods.contains(method.name + "." + method.parameters())));
      boolean covered = false;
      for (CallPattern pattern : patterns) {
        if (has
            && pattern.coversMethod(method.name)
            && pattern.coversType(name.replace('/', '.'))) {
          used.add(pattern);
          covered = true;
        }
      }
      return covered;
    }
  }
}
