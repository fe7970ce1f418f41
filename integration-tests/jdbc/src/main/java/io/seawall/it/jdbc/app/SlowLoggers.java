package io.seawall.it.jdbc.app;

import java.util.Properties;
import java.util.concurrent.locks.LockSupport;

/** System properties that hold up a thread in which MariaDB's driver is making a logger. */
final class SlowLoggers extends Properties {
  private static final long serialVersionUID = 1L;

  private SlowLoggers() {}

  static void install() {
    SlowLoggers slow = new SlowLoggers();
    slow.putAll(System.getProperties());
    System.setProperties(slow);
  }

  @Override
  public String getProperty(String key) {
    if (key.equals("mariadb.logging.fallback.console.debug")) {
      LockSupport.parkNanos(50_000_000);
    }
    return super.getProperty(key);
  }
}
