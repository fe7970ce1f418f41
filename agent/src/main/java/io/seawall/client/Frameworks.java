package io.seawall.client;

import io.seawall.instrument.hook.Client;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells an application's own classes from the JDK, and from well-known libraries and servers. */
public final class Frameworks {
  /** How much a class on the stack says about who made a call, from least to most. */
  public enum Kind {
    /** The JDK, the runtime of a language or an event loop, a proxy or the agent. */
    PLATFORM(false),
    /** A client, pool, mapper or server, which only passes on the calls of others. */
    CARRIER(false),
    /** Any other well-known library. */
    FRAMEWORK(true),
    APPLICATION(true);

    public final boolean makesCalls;

    Kind(boolean makesCalls) {
      this.makesCalls = makesCalls;
    }
  }

  /** The longest package that a class is in decides. */
  private static final Map<String, Kind> PACKAGES = new HashMap<>();

  static {
    for (Client client : Clients.ALL) {
      for (String name : client.packages()) {
        PACKAGES.put(name, Kind.CARRIER);
      }
    }
    add(
        Kind.PLATFORM,
        "java javax jakarta jdk sun com.sun io.seawall kotlin kotlinx scala groovy clojure"
            + " org.codehaus.groovy io.netty reactor.core");
    add(
        Kind.CARRIER,
        "org.springframework.aop org.springframework.cglib org.springframework.core"
            + " org.springframework.dao org.springframework.data org.springframework.http"
            + " org.springframework.jdbc org.springframework.orm org.springframework.retry"
            + " org.springframework.transaction org.springframework.util org.springframework.web"
            + " org.apache.catalina org.apache.commons org.apache.coyote org.apache.ibatis"
            + " org.apache.tomcat org.eclipse.jetty org.eclipse.persistence org.hibernate"
            + " org.mybatis org.jooq org.jdbi org.jboss org.wildfly org.xnio io.undertow"
            + " com.arjuna io.agroal io.smallrye retrofit2 com.squareup reactor io.reactivex"
            + " io.vertx io.grpc com.google.common com.fasterxml io.github.resilience4j"
            + " dev.failsafe io.micrometer io.opentelemetry net.bytebuddy net.sf.cglib"
            + " org.aspectj");
    add(
        Kind.FRAMEWORK,
        "org.apache org.springframework org.eclipse org.glassfish org.infinispan org.jgroups"
            + " io.quarkus io.micronaut io.dropwizard weblogic com.ibm.ws com.google.api"
            + " com.google.cloud com.google.inject com.amazonaws software.amazon com.azure"
            + " com.netflix ch.qos.logback com.jcraft com.unboundid com.mongodb com.rabbitmq"
            + " com.datastax org.asynchttpclient io.r2dbc");
    add(Kind.APPLICATION, "org.springframework.samples");
  }

  private Frameworks() {}

  /** Migration tools are not among them, since their calls need a policy of their own. */
  public static boolean includes(String className) {
    return kindOf(className) != Kind.APPLICATION;
  }

  public static Kind kindOf(String className) {
    if (className.startsWith("$Proxy", className.lastIndexOf('.') + 1)) {
      return Kind.PLATFORM;
    }
    if (className.endsWith("Stub") && className.contains("Grpc$")) {
      return Kind.CARRIER;
    }
    for (int end = className.lastIndexOf('.'); end > 0; end = className.lastIndexOf('.', end - 1)) {
      Kind kind = PACKAGES.get(className.substring(0, end));
      if (kind != null) {
        return kind;
      }
    }
    return Kind.APPLICATION;
  }

  public static boolean isMigrationTool(String className) {
    return migrationToolOf(className) != null;
  }

  /** A migration tool calls from dozens of classes, and counts as one caller. */
  public static String asOneCaller(String className) {
    String tool = migrationToolOf(className);
    return tool != null ? tool + "*" : className;
  }

  private static @Nullable String migrationToolOf(String className) {
    for (String tool : new String[] {"org.flywaydb.", "liquibase."}) {
      if (className.startsWith(tool)) {
        return tool;
      }
    }
    return null;
  }

  private static void add(Kind kind, String packages) {
    for (String name : packages.split(" ", -1)) {
      PACKAGES.put(name, kind);
    }
  }
}
