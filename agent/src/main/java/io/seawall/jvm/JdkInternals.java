package io.seawall.jvm;

import static java.util.Collections.emptyMap;
import static java.util.Collections.emptySet;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonMap;
import static java.util.Objects.requireNonNull;

import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reaches into the JDK. What it opens is opened to the agent's own loader alone. */
public final class JdkInternals {
  /** 8, 11, 17 and so on. */
  public static final int VERSION =
      Integer.parseInt(System.getProperty("java.specification.version").replace("1.8", "8"));

  private static volatile @Nullable Instrumentation instrumentation;

  private JdkInternals() {}

  public static void use(Instrumentation granted) {
    instrumentation = granted;
  }

  public static Field field(Class<?> type, String name) throws ReflectiveOperationException {
    return Privileged.reflect(
        new Privileged.Reflection<Field>() {
          @Override
          public Field run() throws ReflectiveOperationException {
            return accessible(type.getDeclaredField(name));
          }
        });
  }

  /** {@link #field} of this class or the nearest superclass that declares it. */
  public static Field inheritedField(@Nullable Class<?> owner, String name)
      throws ReflectiveOperationException {
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      for (Field field : fieldsOf(type)) {
        if (field.getName().equals(name)) {
          return field(type, name);
        }
      }
    }
    throw new NoSuchFieldException(name);
  }

  /** Reads a field that {@link #field} has made accessible. */
  public static @Nullable Object get(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Writes a field that {@link #field} has made accessible. */
  public static void set(Field field, Object owner, @Nullable Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** The fields that a class declares, to choose from for {@link #field}. */
  public static Field[] fieldsOf(Class<?> type) {
    return Privileged.get(
        new PrivilegedAction<Field[]>() {
          @Override
          public Field[] run() {
            return type.getDeclaredFields();
          }
        });
  }

  /** A class of the boot loader, not initialised. */
  public static Class<?> bootClass(String name) throws ReflectiveOperationException {
    return Privileged.reflect(
        new Privileged.Reflection<Class<?>>() {
          @Override
          public Class<?> run() throws ClassNotFoundException {
            return Class.forName(name, false, null);
          }
        });
  }

  public static boolean hasBootClass(String name) {
    try {
      bootClass(name);
      return true;
    } catch (ReflectiveOperationException absent) {
      return false;
    }
  }

  public static Method method(Class<?> type, String name, Class<?>... parameters)
      throws ReflectiveOperationException {
    return Privileged.reflect(
        new Privileged.Reflection<Method>() {
          @Override
          public Method run() throws ReflectiveOperationException {
            return accessible(type.getDeclaredMethod(name, parameters));
          }
        });
  }

  /** Appending to the boot class path would do the same, but makes the JVM print a warning. */
  public static void defineInJavaLang(String name, byte[] bytes)
      throws ReflectiveOperationException {
    if (VERSION == 8) {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      unsafe
          .getMethod(
              "defineClass",
              String.class,
              byte[].class,
              int.class,
              int.class,
              ClassLoader.class,
              ProtectionDomain.class)
          .invoke(field(unsafe, "theUnsafe").get(null), name, bytes, 0, bytes.length, null, null);
      return;
    }
    openPackageOf(Object.class);
    Object lookup =
        MethodHandles.class
            .getMethod("privateLookupIn", Class.class, MethodHandles.Lookup.class)
            .invoke(null, Object.class, MethodHandles.lookup());
    MethodHandles.Lookup.class.getMethod("defineClass", byte[].class).invoke(lookup, bytes);
  }

  private static <T extends AccessibleObject & Member> T accessible(T member)
      throws ReflectiveOperationException {
    if (VERSION > 8) {
      openPackageOf(member.getDeclaringClass());
    }
    member.setAccessible(true);
    return member;
  }

  /** For Java 9 and later. */
  public static void openPackageOf(Class<?> type) throws ReflectiveOperationException {
    int dot = type.getName().lastIndexOf('.');
    if (dot < 0) {
      return; // Only an unnamed module has the default package, and that is open to all.
    }
    Method moduleOf = Class.class.getMethod("getModule");
    String name = type.getName().substring(0, dot);
    Instrumentation.class
        .getMethod(
            "redefineModule",
            moduleOf.getReturnType(),
            Set.class,
            Map.class,
            Map.class,
            Set.class,
            Map.class)
        .invoke(
            requireNonNull(instrumentation),
            moduleOf.invoke(type),
            emptySet(),
            emptyMap(),
            singletonMap(name, singleton(moduleOf.invoke(JdkInternals.class))),
            emptySet(),
            emptyMap());
  }
}
