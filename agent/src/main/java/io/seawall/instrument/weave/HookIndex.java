package io.seawall.instrument.weave;

import io.seawall.instrument.hook.Hook;
import io.seawall.instrument.hook.Hooks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the hook, if any, for a call site or a method. */
final class HookIndex {
  static final int NONE = -1;

  final Hooks hooks;

  /** Classes that a hook names, for a prologue or for their call sites. */
  final Set<String> namedClasses = new HashSet<>();

  /** Any other class needs rewriting only if it mentions one of these types. */
  final Set<String> telltaleTypes = new HashSet<>();

  /** The types that a call site must name to be rewritten. */
  final Set<String> siteOwners = new HashSet<>();

  /** Those whose code depends on whether sockets are watched. */
  final Set<String> socketClasses = new HashSet<>();

  /** Those whose code depends on whether a drill runs. */
  final Set<String> stallClasses = new HashSet<>();

  private final Map<String, List<Integer>> idsByName = new HashMap<>();

  HookIndex(Hooks hooks, boolean watchesSockets) {
    this(hooks, watchesSockets, false);
  }

  HookIndex(Hooks hooks, boolean watchesSockets, boolean stallsSockets) {
    this.hooks = hooks;
    for (int id = 0; id < hooks.size(); id++) {
      Hook hook = hooks.get(id);
      if (hook.watchesSockets()) {
        socketClasses.addAll(hook.prologueClasses());
        if (!watchesSockets) {
          continue;
        }
      }
      if (hook.stallsSockets()) {
        stallClasses.addAll(hook.prologueClasses());
        if (!stallsSockets) {
          continue;
        }
      }
      List<Integer> ids = new ArrayList<>(named(hook.name));
      ids.add(id);
      idsByName.put(hook.name, ids);
      namedClasses.addAll(hook.prologueClasses());
      namedClasses.addAll(hook.siteClasses());
      siteOwners.addAll(hook.siteOwners());
      if (hook.siteClasses().isEmpty()) {
        telltaleTypes.addAll(hook.siteOwners());
      }
      if (hook.prologueException() != null) {
        telltaleTypes.add(hook.prologueException());
      }
    }
  }

  int forSite(String className, String owner, String name, String descriptor) {
    for (int id : named(name)) {
      Hook hook = hooks.get(id);
      if (hook.descriptor.equals(descriptor)
          && hook.siteOwners().contains(owner)
          && hook.allowsSitesIn(className)) {
        return id;
      }
    }
    return NONE;
  }

  /** Several may fit, as {@code close()} does; the receiver's type decides at run time. */
  List<Integer> forMethod(
      String className, String name, String descriptor, String @Nullable [] exceptions) {
    List<Integer> ids = new ArrayList<>(0);
    for (int id : named(name)) {
      Hook hook = hooks.get(id);
      boolean chosen =
          hook.prologueClasses().contains(className)
              || seemsToImplement(hook, descriptor, exceptions);
      if (chosen && erasingTheResult(hook.descriptor).equals(erasingTheResult(descriptor))) {
        ids.add(id);
      }
    }
    return ids;
  }

  /**
   * Guesses from the signature whether a method implements the hook, since no class may be loaded
   * to find out. A method may declare a subtype of the exception, as SQL Server's driver does, or
   * none, and then only the types in its signature give it away.
   */
  private static boolean seemsToImplement(
      Hook hook, String descriptor, String @Nullable [] exceptions) {
    String expected = hook.prologueException();
    if (expected == null) {
      return false;
    }
    int simpleName = expected.lastIndexOf('/') + 1;
    String stem = expected.substring(simpleName).replace("Exception", "");
    for (int i = 0; exceptions != null && i < exceptions.length; i++) {
      if (exceptions[i].indexOf(stem, exceptions[i].lastIndexOf('/')) >= 0) {
        return true;
      }
    }
    return descriptor.contains(expected.substring(0, simpleName));
  }

  /** An implementation may narrow the type of its result. */
  private static String erasingTheResult(String descriptor) {
    return descriptor.substring(0, descriptor.indexOf(')') + 2);
  }

  private List<Integer> named(String name) {
    return idsByName.getOrDefault(name, Collections.emptyList());
  }
}
