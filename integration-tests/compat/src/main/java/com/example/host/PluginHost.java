package com.example.host;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** Runs the probe once for each class path in -Dplugins, each in a class loader of its own. */
public final class PluginHost {
  private PluginHost() {}

  public static void main(String[] arguments) throws Exception {
    for (String classPath : System.getProperty("plugins").split(";", -1)) {
      List<URL> urls = new ArrayList<>();
      for (String entry : classPath.split(",", -1)) {
        urls.add(new File(entry).toURI().toURL());
      }
      new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getSystemClassLoader().getParent())
          .loadClass("com.example.probe.Probe")
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments);
    }
  }
}
