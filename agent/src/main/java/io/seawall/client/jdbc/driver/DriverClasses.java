package io.seawall.client.jdbc.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.client.WeakIdentityMap;
import io.seawall.jvm.OwnClasses;
import io.seawall.jvm.Privileged;
import io.seawall.jvm.log.Log;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLConnection;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a driver's objects from all others, by their package. We call methods only on a driver's: a
 * call would make a lazy wrapper connect, or fail a mock's verification.
 */
public final class DriverClasses {
  /** A shaded jar may have lost these drivers' service files, and old versions have none. */
  private static final String[] WELL_KNOWN = {
    "org.postgresql.",
    "org.mariadb.",
    "com.mysql.",
    "org.h2.",
    "org.sqlite.",
    "org.hsqldb.",
    "org.apache.derby.",
    "oracle.jdbc.",
    "com.microsoft.sqlserver.",
    "net.sourceforge.jtds.",
    "com.sybase.",
    "com.informix.",
    "com.ibm.db2.",
    "com.ibm.as400."
  };

  /** The part of a driver's class name that its other classes share, such as com.vendor. */
  private static final Pattern MAKER =
      Pattern.compile(
          "^\\s*((?:org\\.apache|net\\.sourceforge|\\w+\\.github|\\w+)\\.\\w+\\.)",
          Pattern.MULTILINE);

  private static final CopyOnWriteArrayList<String> PACKAGES =
      new CopyOnWriteArrayList<>(Arrays.asList(WELL_KNOWN));
  private static final WeakIdentityMap<ClassLoader, Boolean> SEARCHED = new WeakIdentityMap<>();

  private static final ClassValue<Kind> KINDS =
      new ClassValue<Kind>() {
        @Override
        protected Kind computeValue(Class<?> type) {
          return new Kind(type);
        }
      };

  private static final class Kind {
    final String name;
    final boolean proxy;

    /** A mock or a framework's proxy that was made by subclassing. */
    final boolean generated;

    /** Mockito can also mock a class in place. */
    final boolean mockable;

    boolean drivers;
    int packagesTried;

    Kind(Class<?> type) {
      name = type.getName();
      proxy = Proxy.isProxyClass(type);
      generated = name.contains("$$") || name.contains("Mock$");
      mockable = Privileged.get(() -> seesMockito(type.getClassLoader())) && !proxy;
    }

    boolean isDrivers() {
      int known = PACKAGES.size();
      if (!drivers && packagesTried != known) {
        drivers = !Pools.owns(name) && PACKAGES.stream().anyMatch(this::isIn);
        packagesTried = known;
      }
      return drivers;
    }

    private boolean isIn(String prefix) {
      return prefix.isEmpty() ? packageOf(name).isEmpty() : name.startsWith(prefix);
    }
  }

  private DriverClasses() {}

  public static boolean include(Object object) {
    Kind kind = KINDS.get(object.getClass());
    return kind.proxy
        ? KINDS.get(codeOf(object).getClass()).isDrivers()
        : kind.isDrivers() && !isMock(object, kind);
  }

  static boolean include(Class<?> type) {
    return KINDS.get(type).isDrivers();
  }

  public static boolean isGenerated(Object object) {
    return KINDS.get(object.getClass()).generated;
  }

  /** A mock's constructor never ran, so its fields are null. The real type must set one. */
  public static boolean isMock(Object object) {
    return isMock(object, KINDS.get(object.getClass()));
  }

  /** Counts the package of a connection that a driver has made as a driver's from now on. */
  public static void learnFrom(Object connection) {
    if (!include(connection)) {
      PACKAGES.addIfAbsent(packageOf(codeOf(connection).getClass().getName()));
    }
  }

  /** The object whose class has the code of this one: for a dynamic proxy, its handler. */
  public static Object codeOf(Object object) {
    return KINDS.get(object.getClass()).proxy ? Proxy.getInvocationHandler(object) : object;
  }

  private static boolean isMock(Object object, Kind kind) {
    return kind.generated || (kind.mockable && FieldReader.ALL.valuesIn(object).isEmpty());
  }

  private static String packageOf(String className) {
    return className.substring(0, className.lastIndexOf('.') + 1);
  }

  /** The first look at a class loader also registers the drivers in its service files. */
  private static boolean seesMockito(@Nullable ClassLoader loader) {
    if (loader == null || OwnClasses.isJdk(loader)) {
      return false;
    }
    Boolean sees = SEARCHED.get(loader);
    if (sees == null) {
      addDriversOf(loader);
      sees = loader.getResource("org/mockito/Mockito.class") != null;
      SEARCHED.put(loader, sees);
    }
    return sees;
  }

  /** Unlike {@code ServiceLoader}, it starts no driver. */
  private static void addDriversOf(ClassLoader loader) {
    try {
      for (URL file : Collections.list(loader.getResources("META-INF/services/java.sql.Driver"))) {
        // A cached jar would stay open after its application is undeployed.
        URLConnection source = file.openConnection();
        source.setUseCaches(false);
        try (InputStream in = source.getInputStream()) {
          Matcher names = MAKER.matcher(new String(OwnClasses.readAll(in), UTF_8));
          while (names.find()) {
            PACKAGES.addIfAbsent(names.group(1));
          }
        }
      }
    } catch (IOException fault) {
      Log.fault("a JDBC driver may not be protected", fault);
    }
  }
}
