package com.acme.launch;

import net.bytebuddy.ByteBuddy;
import org.slf4j.LoggerFactory;
import org.slf4j.impl.StaticLoggerBinder;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/**
 * Uses its own SnakeYAML, Byte Buddy and slf4j, by APIs that newer versions lack, then calls out.
 */
public final class OwnLibraries {
  public static void main(String[] arguments) throws Exception {
    Object yaml = new Yaml(new SafeConstructor()).load("a: 1");
    Class<?> made =
        new ByteBuddy()
            .subclass(Object.class)
            .name("com.acme.Made")
            .make()
            .load(OwnLibraries.class.getClassLoader())
            .getLoaded();
    LoggerFactory.getLogger("app")
        .info("{} {} {}", yaml, made.getName(), StaticLoggerBinder.REQUESTED_API_VERSION);
    Caller.main(arguments);
  }
}
