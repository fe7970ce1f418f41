package io.seawall.client.jdbc.driver;

import io.seawall.jvm.Callers;
import org.jspecify.annotations.Nullable;

/** The pools that we know by name. An unknown pool's own calls count as the application's. */
public final class Pools {

  private static final String[] PACKAGES = {
    "com.zaxxer.hikari.",
    "org.apache.commons.dbcp",
    "org.apache.tomcat.dbcp.",
    "org.apache.tomcat.jdbc.pool.",
    "com.mchange.v2.",
    "io.agroal.pool.",
    "com.alibaba.druid.pool.",
    "oracle.ucp.",
    "org.vibur.dbcp.",
    "org.jboss.jca.",
    "com.jolbox.bonecp.",
    "org.apache.ibatis.datasource.pooled."
  };

  private Pools() {}

  public static boolean owns(@Nullable String className) {
    if (className != null) {
      for (String prefix : PACKAGES) {
        if (className.startsWith(prefix)) {
          return true;
        }
      }
    }
    return false;
  }

  /** c3p0 checks a connection within the application's call that has just failed on it. */
  public static boolean checksAfterAFailure(@Nullable String className) {
    return className != null
        && className.startsWith("com.mchange.v2.c3p0.impl.DefaultConnectionTester");
  }

  public static boolean isOnThisStack() {
    for (Class<?> caller : Callers.onThisThread()) {
      if (owns(caller.getName())) {
        return true;
      }
    }
    return false;
  }
}
