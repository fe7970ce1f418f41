package io.seawall.client.method;

import io.seawall.guard.Guard;
import io.seawall.guard.route.Route;
import io.seawall.guard.route.Routes;
import io.seawall.instrument.hook.MethodKey;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.log.Log;
import io.seawall.policy.Policy;
import io.seawall.policy.destination.Destination;
import io.seawall.policy.match.CallPattern;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one hooked method means on one class of receiver, under one policy file. */
final class Binding {
  private final List<Policy> policies;
  private final String name;

  /** To each named type that has the method, in the order of the policies. */
  private final List<Route> routes = new ArrayList<>(1);

  /** Null if the method is to be left alone. */
  final @Nullable RealMethod method;

  /** Null if every call of the method is taken for the application's. */
  final @Nullable OwnThreads ownThreads;

  private final boolean dependsOnTheCaller;
  private final @Nullable Guard fixed;

  Binding(Class<?> receiver, MethodKey key, String text, List<Policy> policies, Routes all) {
    this.policies = policies;
    name = key.name;
    List<Class<?>> line = lineOf(receiver);
    Class<?> owner = receiver;
    for (Class<?> type : line) {
      owner = type.getName().equals(key.owner.replace('/', '.')) ? type : owner;
    }
    boolean namesCallers = false;
    boolean spelledOut = false;
    boolean namedInPart = false;
    CallPattern wildcard = null;
    for (Policy policy : policies) {
      for (CallPattern pattern : policy.match.calls) {
        String named = pattern.coversMethod(name) ? nearest(pattern, line, owner, key) : null;
        if (named != null) {
          routes.add(all.to(Destination.ofClass(named)));
          spelledOut |= pattern.spellsOut(name);
          namedInPart |= !pattern.coversAnyMethod();
          wildcard = wildcard == null ? pattern : wildcard;
          namesCallers |= policy.match.namesClasses();
        }
      }
    }
    method =
        routes.isEmpty() && !key.isOfAnSshChannel() ? null : link(owner, key, text, spelledOut);
    ownThreads =
        method == null || wildcard == null || namedInPart || !OwnThreads.mayBeginWith(key)
            ? null
            : new OwnThreads(method, wildcard);
    dependsOnTheCaller = namesCallers && method != null;
    fixed = namesCallers || method == null ? null : match();
  }

  @SuppressWarnings("ReferenceEquality") // Each reload makes a new list.
  boolean isValidUnder(List<Policy> inForce) {
    return policies == inForce && (routes.isEmpty() || routes.get(0).keep());
  }

  /** Null if no policy covers this call. */
  @Nullable Guard guard() {
    return dependsOnTheCaller ? match() : fixed;
  }

  private @Nullable Guard match() {
    Guard guard = null;
    for (int i = 0; i < routes.size() && Guard.isUnmatched(guard); i++) {
      Route route = routes.get(i);
      guard = route.match("", route.destination.scheme + "#" + name, null);
    }
    return Guard.unlessOff(guard);
  }

  private static @Nullable RealMethod link(
      Class<?> owner, MethodKey key, String text, boolean spelledOut) {
    if (LateWork.isOfACoroutine(owner, key)) {
      return null;
    }
    try {
      RealMethod real = new RealMethod(owner, key, text, spelledOut);
      LateWork.warnOf(real, lineOf(real.resultType));
      return real;
    } catch (ReflectiveOperationException | TypeNotPresentException | LinkageError fault) {
      Log.unprotected(
          "cannot call " + owner.getName() + "#" + key.name + ", so it is not protected: " + fault);
      return null;
    }
  }

  /** The nearest, so that clients with a common base do not share a breaker. */
  private static @Nullable String nearest(
      CallPattern pattern, List<Class<?>> line, Class<?> owner, MethodKey key) {
    for (Class<?> type : line) {
      if (pattern.coversType(type.getName())
          && !OwnClasses.isJdk(type.getClassLoader())
          && has(type, owner, key)) {
        return outermost(type.getName(), pattern);
      }
    }
    return null;
  }

  /** A nested class or a generated subclass counts as the class whose name covers it. */
  private static String outermost(String name, CallPattern pattern) {
    for (int end = name.indexOf('$'); end >= 0; end = name.indexOf('$', end + 1)) {
      if (end > name.lastIndexOf('.') + 1 && pattern.coversType(name.substring(0, end))) {
        return name.substring(0, end);
      }
    }
    return name;
  }

  private static boolean has(Class<?> type, Class<?> owner, MethodKey key) {
    if (type == owner) {
      return true;
    }
    if (!(type.isAssignableFrom(owner) ? key.mayOverride() : key.isInherited())) {
      return false;
    }
    for (Class<?> above : lineOf(type)) {
      if (above == owner || declares(above, key)) {
        return true;
      }
    }
    return false;
  }

  private static boolean declares(Class<?> type, MethodKey key) {
    try {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(key.name)
            && method.getParameterCount() == key.parameters()
            && (method.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE)) == 0) {
          return true;
        }
      }
      return false;
    } catch (LinkageError mentionsAMissingType) {
      // Then the class files, by which the method was hooked, have the last word.
      return true;
    }
  }

  /** The class, its superclasses, and then all their interfaces. */
  private static List<Class<?>> lineOf(Class<?> type) {
    List<Class<?>> line = new ArrayList<>();
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      line.add(each);
    }
    for (int i = 0; i < line.size(); i++) {
      for (Class<?> implemented : line.get(i).getInterfaces()) {
        if (!line.contains(implemented)) {
          line.add(implemented);
        }
      }
    }
    return line;
  }
}
