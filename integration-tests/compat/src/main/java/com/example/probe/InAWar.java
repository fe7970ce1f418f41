package com.example.probe;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;

/** Runs the probe with the arguments in -Dprobe when its war starts, and ends the JVM. */
public final class InAWar implements ServletContextListener {
  @Override
  public void contextInitialized(ServletContextEvent event) {
    Probe.main(System.getProperty("probe").split(" ", -1));
    Runtime.getRuntime().halt(0);
  }
}
