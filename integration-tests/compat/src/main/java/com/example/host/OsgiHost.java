package com.example.host;

import java.util.Collections;
import org.apache.felix.framework.Felix;

/** Runs the probe from the bundle that -Dbundle names. */
public final class OsgiHost {
  private OsgiHost() {}

  public static void main(String[] arguments) throws Exception {
    Felix felix =
        new Felix(
            Collections.singletonMap(
                "org.osgi.framework.storage", System.getProperty("bundle") + ".cache"));
    felix.start();
    felix
        .getBundleContext()
        .installBundle("file:" + System.getProperty("bundle"))
        .loadClass("com.example.probe.Probe")
        .getMethod("main", String[].class)
        .invoke(null, (Object) arguments);
    System.exit(0);
  }
}
