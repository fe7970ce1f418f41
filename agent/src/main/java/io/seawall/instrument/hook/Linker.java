package io.seawall.instrument.hook;

import io.seawall.guard.route.Routes;
import io.seawall.jvm.Grant;
import io.seawall.jvm.Privileged;
import io.seawall.jvm.log.Log;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.security.PrivilegedAction;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Works out, once for each class of receiver, what a hook means there. The answers are stored with
 * the application's own classes, so they are collected with them.
 */
final class Linker {
  private static final String NOWHERE = "";

  private final Hooks hooks;
  private final Routes routes;

  /** By hook, the targets that are the same for every receiver, and so need no look-up by class. */
  private final @Nullable Target[] ofTheJdk;

  private final @Nullable Reference<Answers>[] firstMet;

  private final ClassValue<Answers> answers =
      new ClassValue<Answers>() {
        @Override
        protected Answers computeValue(Class<?> type) {
          return new Answers(type, hooks.size());
        }
      };

  private static final class Answers {
    final Class<?> type;
    final @Nullable Target[] targets;
    final @Nullable String[] implementers;

    /** Used on a client's anchor class. */
    final ConcurrentMap<Client, Library> libraries = new ConcurrentHashMap<>();

    Answers(Class<?> type, int size) {
      this.type = type;
      targets = new Target[size];
      implementers = new String[size];
    }
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  Linker(Hooks hooks, Routes routes) {
    this.hooks = hooks;
    this.routes = routes;
    ofTheJdk = new Target[hooks.size()];
    firstMet = new Reference[hooks.size()];
  }

  Target target(Class<?> type, int id) throws ReflectiveOperationException {
    Target shared = ofTheJdk[id];
    Target target = shared != null ? shared : targetFor(type, id);
    return Grant.isWithheld() ? new Target(target.hook, target.invoker, null) : target;
  }

  private Target targetFor(Class<?> type, int id) throws ReflectiveOperationException {
    @Nullable Target[] targets = answersFor(type, id).targets;
    Target target = targets[id];
    if (target == null) {
      target =
          targets[id] =
              Privileged.reflect(
                  new Privileged.Reflection<Target>() {
                    @Override
                    public Target run() throws ReflectiveOperationException {
                      return link(type, id);
                    }
                  });
    }
    return target;
  }

  /**
   * The class whose code a virtual call of the hook runs on this type. A prologue in any other
   * class was reached through {@code super}, and diverting there would run the override twice.
   */
  String implementer(Class<?> type, int id) {
    @Nullable String[] implementers = answersFor(type, id).implementers;
    String name = implementers[id];
    if (name == null) {
      name =
          implementers[id] =
              Privileged.get(
                  new PrivilegedAction<String>() {
                    @Override
                    public String run() {
                      return findImplementer(type, id).intern();
                    }
                  });
    }
    return name;
  }

  /** Most hooks meet one class only, and a ClassValue takes eight reads that miss the cache. */
  private Answers answersFor(Class<?> type, int id) {
    Reference<Answers> reference = firstMet[id];
    Answers first = reference == null ? null : reference.get();
    if (first != null && first.type == type) {
      return first;
    }
    Answers found = answers.get(type);
    if (first == null) {
      firstMet[id] = new WeakReference<>(found);
    }
    return found;
  }

  private Target link(Class<?> type, int id) throws ReflectiveOperationException {
    Hook hook = hooks.get(id);
    Class<?> owner = hook.seesResult() ? type : ownerIn(type, hook);
    if (owner == null) {
      throw new IncompatibleClassChangeError(type.getName() + " is no " + hook.owner);
    }
    Client client = hooks.clientOf(id);
    Class<?> anchor = anchorOf(client, owner);
    ConcurrentMap<Client, Library> libraries = answers.get(anchor).libraries;
    Library created = new Library(client, routes, anchor.getClassLoader());
    Library existing = libraries.putIfAbsent(client, created);
    Target target = (existing != null ? existing : created).target(hook, owner);
    if (target.isOfTheJdk) {
      ofTheJdk[id] = target;
    }
    return target;
  }

  /** Without its anchor the adapter will fail to load, but the real method must still run. */
  private static Class<?> anchorOf(Client client, Class<?> owner) {
    try {
      ClassLoader loader = owner.getClassLoader();
      return Class.forName(
          client.anchor, false, loader != null ? loader : Linker.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError absent) {
      return owner;
    }
  }

  private String findImplementer(Class<?> type, int id) {
    Hook hook = hooks.get(id);
    if (ownerIn(type, hook) == null) {
      return NOWHERE;
    }
    try {
      Method method = among(type.getMethods(), hook);
      for (Class<?> each = type;
          method == null && hook.isProtected() && each != null;
          each = each.getSuperclass()) {
        method = among(each.getDeclaredMethods(), hook);
      }
      // Linked now, while a fault can still leave the method to run by itself.
      if (method != null && targetFor(type, id).adapter != null) {
        return method.getDeclaringClass().getName();
      }
    } catch (ReflectiveOperationException | LinkageError fault) {
      if (!isOfAStoppedApplication(fault)) {
        Log.fault("indirect calls to " + type.getName() + " are not protected", fault);
      }
    }
    return NOWHERE;
  }

  private static @Nullable Method among(Method[] methods, Hook hook) {
    for (Method method : methods) {
      if (method.getName().equals(hook.name)
          && Type.getMethodDescriptor(method).equals(hook.descriptor)) {
        return method;
      }
    }
    return null;
  }

  /**
   * Tomcat loads no more classes for a stopped application, though its finalizers still close
   * statements.
   */
  private static boolean isOfAStoppedApplication(Throwable fault) {
    Throwable notFound = fault.getCause();
    return notFound != null && notFound.getCause() instanceof IllegalStateException;
  }

  private static @Nullable Class<?> ownerIn(@Nullable Class<?> type, Hook hook) {
    if (type == null || Type.getInternalName(type).equals(hook.owner)) {
      return type;
    }
    for (Class<?> implemented : type.getInterfaces()) {
      Class<?> owner = ownerIn(implemented, hook);
      if (owner != null) {
        return owner;
      }
    }
    return ownerIn(type.getSuperclass(), hook);
  }
}
