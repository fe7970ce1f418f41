package com.acme.launch;

import java.lang.management.ManagementFactory;
import java.util.logging.LogManager;
import javax.management.MBeanServer;
import javax.management.MBeanServerBuilder;
import javax.management.MBeanServerDelegate;

/** Chooses its log manager and MBean server in main, as application servers do. */
public final class Server {
  public static final class OwnLogManager extends LogManager {}

  public static final class OwnBuilder extends MBeanServerBuilder {
    @Override
    public MBeanServer newMBeanServer(
        String domain, MBeanServer outer, MBeanServerDelegate delegate) {
      return super.newMBeanServer("acme", outer, delegate);
    }
  }

  public static void main(String[] arguments) {
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    System.setProperty("javax.management.builder.initial", OwnBuilder.class.getName());
    System.out.println(LogManager.getLogManager().getClass().getSimpleName());
    System.out.println(ManagementFactory.getPlatformMBeanServer().getDefaultDomain());
  }
}
