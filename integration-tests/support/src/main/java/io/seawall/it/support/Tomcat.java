package io.seawall.it.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Starts Tomcat as catalina.sh does, with one war and on a loopback port. */
public final class Tomcat {
  /** Lacks the listener that renews threads, which would hide a leak through a thread local. */
  private static final String SERVER =
      """
      <Server port="-1">
        <Listener className="org.apache.catalina.core.JreMemoryLeakPreventionListener"/>
        <Service name="Catalina">
          <Connector address="127.0.0.1" port="0"/>
          <Engine name="Catalina" defaultHost="localhost">
            <Host name="localhost" appBase="webapps" autoDeploy="false"/>
          </Engine>
        </Service>
      </Server>
      """;

  private static final String MANAGER =
      """
      <web-app xmlns="http://xmlns.jcp.org/xml/ns/javaee" version="3.1" metadata-complete="true">
        <absolute-ordering/>
        <servlet>
          <servlet-name>manager</servlet-name>
          <servlet-class>org.apache.catalina.manager.ManagerServlet</servlet-class>
        </servlet>
        <servlet-mapping>
          <servlet-name>manager</servlet-name>
          <url-pattern>/text/*</url-pattern>
        </servlet-mapping>
      </web-app>
      """;

  private Tomcat() {}

  /** {@code jars} is a directory with tomcat-embed-core and tomcat-annotations-api. */
  public static Jvm serving(Path war, Path jars) throws IOException {
    Path base = Files.createTempDirectory(Path.of("target"), "tomcat").toAbsolutePath();
    write(base, "conf/server.xml", SERVER);
    write(base, "conf/catalina.properties", "common.loader=");
    write(base, "webapps/manager/META-INF/context.xml", "<Context privileged='true'/>");
    write(base, "webapps/manager/WEB-INF/web.xml", MANAGER);
    Files.copy(war, base.resolve("webapps").resolve(war.getFileName()));
    return Jvm.of("org.apache.catalina.startup.Bootstrap", "start")
        .withJarsIn(jars)
        .options(
            "-Dcatalina.home=" + base,
            "-Dcatalina.base=" + base,
            "-Duser.language=en",
            "-Djava.util.logging.manager=org.apache.juli.ClassLoaderLogManager");
  }

  private static void write(Path base, String name, String text) throws IOException {
    Files.createDirectories(base.resolve(name).getParent());
    Files.writeString(base.resolve(name), text);
  }
}
