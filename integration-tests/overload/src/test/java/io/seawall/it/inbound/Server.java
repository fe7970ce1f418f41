package io.seawall.it.inbound;

import io.seawall.it.inbound.app.JdkSite;
import io.seawall.it.inbound.app.JettySite;
import io.seawall.it.inbound.app.ReactorSite;
import io.seawall.it.inbound.app.TomcatSite;
import io.seawall.it.inbound.app.UndertowSite;
import io.seawall.it.inbound.app.VertxSite;
import io.seawall.it.support.Jdk;
import io.seawall.it.support.Jvm;
import io.seawall.it.support.Tier;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** The servers under test. The site is written for jakarta, and renamed for those with javax. */
enum Server {
  TOMCAT_9_ON_JAVA_8(TomcatSite.class, "tomcat9", 8, true),
  TOMCAT_10(TomcatSite.class, "current", Jdk.current().version(), false),
  JETTY_9(JettySite.class, "jetty9", Jdk.current().version(), true),
  JETTY_12_EE8(JettySite.class, "current", Jdk.current().version(), true),
  JETTY_12_EE10(JettySite.class, "current", Jdk.current().version(), false),
  UNDERTOW(UndertowSite.class, "current", Jdk.current().version(), false),
  HTTP_SERVER(JdkSite.class, "current", Jdk.current().version(), false),
  HTTP_SERVER_ON_JAVA_8(JdkSite.class, "current", 8, false),
  HTTP_SERVER_ON_JAVA_25(JdkSite.class, "current", 25, false),
  REACTOR_NETTY_1_0_ON_JAVA_8(ReactorSite.class, "reactor1.0", 8, false),
  REACTOR_NETTY(ReactorSite.class, "current", Jdk.current().version(), false),
  VERTX_4_0_ON_JAVA_8(VertxSite.class, "vertx4", 8, false),
  VERTX(VertxSite.class, "current", Jdk.current().version(), false);

  private static final Path CLASSES = Path.of("target/classes");

  private final Class<?> main;
  private final String jars;
  private final int java;
  private final boolean javax;

  Server(Class<?> main, String jars, int java, boolean javax) {
    this.main = main;
    this.jars = jars;
    this.java = java;
    this.javax = javax;
  }

  /** The contract has one server for each API: jakarta, javax and the JDK's own. */
  static Stream<Server> inTier() {
    return inTier(values());
  }

  static Stream<Server> inTier(Server... servers) {
    String names = System.getProperty("sites", ".*");
    return Tier.select(Stream.of(servers), Set.of(TOMCAT_10, JETTY_12_EE8, HTTP_SERVER)::contains)
        .filter(server -> server.name().matches(names));
  }

  boolean hasServlets() {
    return !isTheJdks() && !hasEventLoops();
  }

  boolean isTheJdks() {
    return main == JdkSite.class;
  }

  boolean hasEventLoops() {
    return main == ReactorSite.class || main == VertxSite.class;
  }

  Jvm jvm() throws IOException {
    Path classes = javax ? renamedClasses() : CLASSES;
    String classPath = classes + File.pathSeparator + "target/servers/" + jars + "/*";
    return Jvm.of("-cp", classPath, main.getName()).on(Jdk.of(java));
  }

  private Path renamedClasses() throws IOException {
    String jetty = this == JETTY_9 ? "jetty/" : "jetty/ee8/";
    Remapper toJavax =
        new Remapper() {
          @Override
          public String map(String name) {
            return name.replace("jakarta/servlet/", "javax/servlet/").replace("jetty/ee10/", jetty);
          }
        };
    Path root = Files.createTempDirectory(Path.of("target"), "javax");
    String site = main.getPackageName().replace('.', '/');
    Path copies = Files.createDirectories(root.resolve(site));
    try (Stream<Path> files = Files.list(CLASSES.resolve(site))) {
      for (Path file : files.toList()) {
        ClassWriter copy = new ClassWriter(0);
        new ClassReader(Files.readAllBytes(file)).accept(new ClassRemapper(copy, toJavax), 0);
        Files.write(copies.resolve(file.getFileName()), copy.toByteArray());
      }
    }
    return root;
  }
}
