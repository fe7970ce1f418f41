package io.seawall.client;

import io.seawall.instrument.hook.Client;
import java.util.regex.Pattern;

/** Tells an application's own classes from the JDK, and from well-known libraries and servers. */
public final class Frameworks {
  /** How much a class on the stack says about who made a call, from least to most. */
  public enum Kind {
    /** The JDK, a language's runtime, a proxy or the agent. */
    PLATFORM,
    /** A client, pool, mapper or server, which only passes on the calls of others. */
    CARRIER,
    /** Any other well-known library. */
    FRAMEWORK,
    APPLICATION
  }

  private static final Pattern PLATFORM =
      packages(
          "java javax jakarta jdk sun com.sun io.seawall kotlin kotlinx scala groovy clojure"
              + " org.codehaus.groovy");
  private static final Pattern CARRIER =
      packages(
          "org.springframework.aop org.springframework.cglib org.springframework.core"
              + " org.springframework.dao org.springframework.data org.springframework.http"
              + " org.springframework.jdbc org.springframework.orm org.springframework.retry"
              + " org.springframework.transaction org.springframework.util org.springframework.web"
              + " org.apache.catalina org.apache.commons org.apache.coyote org.apache.ibatis"
              + " org.apache.tomcat org.eclipse.jetty org.eclipse.persistence org.hibernate"
              + " org.mybatis org.jooq org.jdbi org.jboss org.wildfly org.xnio io.undertow"
              + " com.arjuna io.agroal io.smallrye retrofit2 com.squareup reactor io.reactivex"
              + " io.netty io.vertx io.grpc com.google.common com.fasterxml io.github.resilience4j"
              + " dev.failsafe io.micrometer io.opentelemetry net.bytebuddy net.sf.cglib"
              + " org.aspectj"
              + packagesOfClients());
  private static final Pattern FRAMEWORK =
      packages(
          "org.apache org.springframework org.eclipse org.glassfish org.infinispan org.jgroups"
              + " io.quarkus io.micronaut io.dropwizard weblogic com.ibm.ws com.google.api"
              + " com.google.cloud com.google.inject com.amazonaws software.amazon com.azure"
              + " com.netflix ch.qos.logback com.jcraft com.unboundid com.mongodb com.rabbitmq"
              + " com.datastax org.asynchttpclient io.r2dbc");

  private static final Pattern PROXY = Pattern.compile("(^|\\.)\\$Proxy\\d");

  /** Applications that live in a framework's package. */
  private static final Pattern SAMPLES = packages("org.springframework.samples");

  private static final Pattern MIGRATION = packages("org.flywaydb liquibase");

  private Frameworks() {}

  /** Migration tools are not among them, since their calls need a policy of their own. */
  public static boolean includes(String className) {
    return kindOf(className) != Kind.APPLICATION;
  }

  public static Kind kindOf(String className) {
    if (PLATFORM.matcher(className).lookingAt() || PROXY.matcher(className).find()) {
      return Kind.PLATFORM;
    }
    if (CARRIER.matcher(className).lookingAt()) {
      return Kind.CARRIER;
    }
    return FRAMEWORK.matcher(className).lookingAt() && !SAMPLES.matcher(className).lookingAt()
        ? Kind.FRAMEWORK
        : Kind.APPLICATION;
  }

  public static boolean isMigrationTool(String className) {
    return MIGRATION.matcher(className).lookingAt();
  }

  private static String packagesOfClients() {
    StringBuilder names = new StringBuilder();
    for (Client client : Clients.ALL) {
      for (String name : client.packages()) {
        names.append(' ').append(name);
      }
    }
    return names.toString();
  }

  private static Pattern packages(String names) {
    return Pattern.compile("(" + names.replace(".", "\\.").replace(' ', '|') + ")\\.");
  }
}
