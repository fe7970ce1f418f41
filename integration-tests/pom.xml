<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.seawall</groupId>
    <artifactId>seawall</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>integration-tests</artifactId>
  <packaging>pom</packaging>
  <description>Plain applications in forked JVMs under the packaged jar.</description>

  <modules>
    <module>support</module>
    <module>launch</module>
    <module>http</module>
    <module>jdbc</module>
    <module>grpc</module>
    <module>reach</module>
    <module>twin</module>
    <module>demo</module>
    <module>spring</module>
    <module>reactive</module>
    <module>legacy</module>
    <module>overload</module>
    <module>rollout</module>
    <module>drill</module>
    <module>fleet</module>
    <module>compat</module>
    <module>traces</module>
    <module>wildfly</module>
    <module>soak</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <format.phase>prepare-package</format.phase>
    <!-- Applications under test (src/main) also run on Java 8; those that use a newer API do not. -->
    <maven.compiler.release/>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
    <maven.compiler.testRelease>17</maven.compiler.testRelease>
  </properties>

  <dependencies>
    <dependency>
      <!-- Orders the build. The tests find the jar by path. -->
      <groupId>io.seawall</groupId>
      <artifactId>seawall-agent</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- These modules have no unit tests, so they are built in phases that "mvn test" never reaches. -->
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <executions>
          <execution><id>default-resources</id><phase>prepare-package</phase></execution>
          <execution><id>default-testResources</id><phase>pre-integration-test</phase></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution><id>default-compile</id><phase>prepare-package</phase></execution>
          <execution><id>default-testCompile</id><phase>pre-integration-test</phase></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution><id>default-test</id><phase>none</phase></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <groups>${it.groups}</groups>
          <systemPropertyVariables>
            <tier>${tier}</tier>
            <seawall.root>${maven.multiModuleProjectDirectory}</seawall.root>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
