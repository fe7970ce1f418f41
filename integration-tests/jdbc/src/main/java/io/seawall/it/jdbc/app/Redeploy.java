package io.seawall.it.jdbc.app;

import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;

/**
 * Runs an application and its driver in a loader of their own, on a thread that lives on, and says
 * whether the loader is then collected. It takes the driver's jar, a URL, a user and a password.
 */
public final class Redeploy {
  private Redeploy() {}

  public static void main(String[] args) throws Exception {
    WeakReference<ClassLoader> loader = deploy(args);
    for (int i = 0; i < 100 && loader.get() != null; i++) {
      System.gc();
      Thread.sleep(50);
    }
    System.out.println(loader.get() == null ? "collected" : "kept");
  }

  private static WeakReference<ClassLoader> deploy(String[] args) throws Exception {
    URL classes = Redeploy.class.getProtectionDomain().getCodeSource().getLocation();
    URL[] path = {classes, new File(args[0]).toURI().toURL()};
    try (URLClassLoader loader =
        new URLClassLoader(path, ClassLoader.getSystemClassLoader().getParent())) {
      loader
          .loadClass(Deployed.class.getName())
          .getMethod("run", String[].class)
          .invoke(null, (Object) args);
      return new WeakReference<>(loader);
    }
  }

  /** The application. */
  public static final class Deployed {
    private Deployed() {}

    public static void run(String[] args) throws Exception {
      Class.forName("org.mariadb.jdbc.Driver");
      try (Connection connection = DriverManager.getConnection(args[1], args[2], args[3])) {
        Statement statement = connection.createStatement();
        ResultSet neverClosed = statement.executeQuery("select 1");
        neverClosed.next();
        connection.prepareStatement("select sleep(30)").execute();
      } catch (SQLException e) {
        System.out.println(e.getClass().getName());
      }
      for (java.sql.Driver driver : Collections.list(DriverManager.getDrivers())) {
        DriverManager.deregisterDriver(driver);
      }
    }
  }
}
