package io.seawall.launch;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.security.AllPermission;
import org.jspecify.annotations.Nullable;

/** The jar's entry points. This package is all that the application's class path gains. */
public final class Launcher {
  private static final int FAILURE = 2;

  /** One for the life of the JVM, so that a command reaches the classes of the running agent. */
  private static @Nullable PrivateLoader agentLoader;

  private Launcher() {}

  public static void premain(@Nullable String argument, Instrumentation instrumentation) {
    start(
        "io.seawall.lifecycle.Startup",
        "start, so the application runs unprotected",
        argument,
        instrumentation);
  }

  public static void agentmain(@Nullable String argument, Instrumentation instrumentation) {
    start("io.seawall.lifecycle.Questions", "answer a command", argument, instrumentation);
  }

  private static void start(
      String starter, String task, @Nullable String argument, Instrumentation instrumentation) {
    if (!hasAllPermissions()) {
      System.err.println(
          "seawall: the application runs unprotected, since the security manager does not grant"
              + " java.security.AllPermission to the agent's jar");
      return;
    }
    try {
      File jar = ownJar();
      if (isTool(jar)) {
        return;
      }
      agentLoader(jar)
          .loadClass(starter)
          .getMethod("start", String.class, Instrumentation.class)
          .invoke(null, argument, instrumentation);
    } catch (Throwable fault) {
      // An exception that leaves premain aborts the JVM.
      Throwable cause = fault instanceof InvocationTargetException ? fault.getCause() : fault;
      System.err.println("seawall: cannot " + task + ": " + cause);
    }
  }

  private static synchronized PrivateLoader agentLoader(File jar) throws IOException {
    if (agentLoader == null) {
      agentLoader = new PrivateLoader(jar);
    }
    return agentLoader;
  }

  public static void main(String[] arguments) {
    int status = FAILURE;
    try {
      ClassLoader loader = new PrivateLoader(ownJar());
      Thread.currentThread().setContextClassLoader(loader);
      status =
          (Integer)
              loader
                  .loadClass("io.seawall.command.Commands")
                  .getMethod("run", String[].class)
                  .invoke(null, (Object) arguments);
    } catch (InvocationTargetException e) {
      System.err.println("seawall: " + e.getCause());
    } catch (IOException | URISyntaxException | ReflectiveOperationException e) {
      System.err.println("seawall: " + e);
    }
    System.exit(status);
  }

  private static boolean hasAllPermissions() {
    SecurityManager manager = System.getSecurityManager();
    try {
      if (manager != null) {
        manager.checkPermission(new AllPermission());
      }
      return true;
    } catch (SecurityException denied) {
      return false;
    }
  }

  private static File ownJar() throws URISyntaxException {
    return new File(Launcher.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** JAVA_TOOL_OPTIONS reaches every JVM, also jcmd and our own commands. */
  private static boolean isTool(File jar) throws IOException {
    String command = System.getProperty("sun.java.command", "");
    // Only the first entry, since Java 8 appends each agent's jar.
    String classPath = System.getProperty("java.class.path", "").split(File.pathSeparator, -1)[0];
    if (command.startsWith(classPath)
        && new File(classPath).getCanonicalFile().equals(jar.getCanonicalFile())) {
      return true;
    }
    // "java App.java" runs an application through the compiler's launcher.
    if (command.startsWith("jdk.compiler/com.sun.tools.javac.launcher.")) {
      return false;
    }
    // The JDK's launchers set this property for its tools, but so do some applications.
    String home = System.getProperty("application.home");
    if (home == null) {
      return false;
    }
    File jdk = new File(home).getCanonicalFile();
    File runtime = new File(System.getProperty("java.home")).getCanonicalFile();
    return runtime.equals(jdk) || runtime.equals(new File(jdk, "jre"));
  }
}
