package io.seawall.client;

import io.seawall.instrument.hook.Client;
import java.util.regex.Pattern;

/** Tells an application's own classes from the JDK, and from well-known libraries and servers. */
public final class Frameworks {
  private static final Pattern LIBRARY =
      packages(
          "java javax jakarta jdk sun com.sun io.seawall kotlin kotlinx scala groovy clojure"
              + " org.codehaus.groovy org.apache org.springframework org.hibernate org.mybatis"
              + " org.jooq org.jdbi org.eclipse org.glassfish org.jboss org.wildfly org.xnio"
              + " io.undertow io.quarkus io.micronaut io.dropwizard weblogic com.ibm.ws"
              + " retrofit2 com.squareup reactor io.reactivex io.netty io.grpc"
              + " com.google.common com.google.api com.google.cloud com.google.inject"
              + " com.fasterxml com.amazonaws software.amazon com.azure com.netflix"
              + " io.github.resilience4j dev.failsafe io.micrometer io.opentelemetry net.bytebuddy"
              + " net.sf.cglib ch.qos.logback org.aspectj com.jcraft com.unboundid com.mongodb"
              + " com.rabbitmq com.datastax org.asynchttpclient io.vertx io.r2dbc"
              + packagesOfClients());
  private static final Pattern MIGRATION = packages("org.flywaydb liquibase");

  private Frameworks() {}

  /** Migration tools are not among them, since their calls need a policy of their own. */
  public static boolean includes(String className) {
    return LIBRARY.matcher(className).lookingAt();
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
