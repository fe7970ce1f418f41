<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.seawall</groupId>
  <artifactId>seawall</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <name>Seawall</name>
  <description>A Java agent that makes an existing service survive its dependencies' failures.</description>

  <modules>
    <module>agent</module>
    <module>integration-tests</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- The agent's own source raises these two; test code gets the linter alone. -->
    <javac.lint>-Xlint:-options</javac.lint>
    <nullaway.level>OFF</nullaway.level>
    <errorprone>-Xplugin:ErrorProne -XepOpt:NullAway:AnnotatedPackages=io.seawall</errorprone>
    <format.phase>validate</format.phase>
    <!-- The tests of a plain "mvn verify". The profile "full" lifts these limits. -->
    <tier>contract</tier>
    <it.groups>contract</it.groups>
    <!-- An HTTP test class starts a few JVMs and then mostly waits, so two share the cores. -->
    <http.forkCount>2</http.forkCount>
    <unit.excludedGroups>slow</unit.excludedGroups>
    <skip.fullTierModules>true</skip.fullTierModules>
    <skip.unitTests>${maven.test.skip}</skip.unitTests>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.assertj</groupId>
        <artifactId>assertj-core</artifactId>
        <version>3.27.7</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin><artifactId>maven-antrun-plugin</artifactId><version>3.2.0</version></plugin>
        <plugin><artifactId>maven-clean-plugin</artifactId><version>3.5.0</version></plugin>
        <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
        <plugin><artifactId>maven-dependency-plugin</artifactId><version>3.11.0</version></plugin>
        <plugin><artifactId>maven-failsafe-plugin</artifactId><version>3.6.1</version></plugin>
        <plugin><artifactId>maven-install-plugin</artifactId><version>3.2.0</version></plugin>
        <plugin><artifactId>maven-jar-plugin</artifactId><version>3.5.1</version></plugin>
        <plugin><artifactId>maven-resources-plugin</artifactId><version>3.5.0</version></plugin>
        <plugin><artifactId>maven-shade-plugin</artifactId><version>3.6.2</version></plugin>
        <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.6.1</version></plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <!-- Adds the slow unit tests, and the other versions, JDKs, servers and outages. -->
      <id>full</id>
      <activation>
        <!-- An integration test that is named runs whatever its tier. -->
        <property><name>it.test</name></property>
      </activation>
      <properties>
        <tier>full</tier>
        <it.groups/>
        <!-- A class that starts a JVM for every client version would starve its neighbour's timed calls. -->
        <http.forkCount>1</http.forkCount>
        <unit.excludedGroups/>
        <skip.fullTierModules>false</skip.fullTierModules>
      </properties>
    </profile>
    <profile>
      <id>named-integration-test</id>
      <activation>
        <property><name>it.test</name></property>
      </activation>
      <properties>
        <skip.unitTests>true</skip.unitTests>
        <!-- The name matches in one module, and the others must not fail for that. -->
        <failsafe.failIfNoSpecifiedTests>false</failsafe.failIfNoSpecifiedTests>
      </properties>
    </profile>
    <profile>
      <id>named-unit-test</id>
      <activation>
        <property><name>test</name></property>
      </activation>
      <properties>
        <unit.excludedGroups/>
      </properties>
    </profile>
    <profile>
      <!-- -Dquick builds without the formatter and the linters. -->
      <id>checks</id>
      <activation>
        <property><name>!quick</name></property>
      </activation>
      <properties>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <includes><include>src/**/*.java</include></includes>
                <googleJavaFormat><version>1.28.0</version></googleJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <phase>${format.phase}</phase>
                <goals><goal>check</goal></goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${javac.lint}</arg>
                <arg>${errorprone} -Xep:NullAway:${nullaway.level}</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <!-- The last release that runs on JDK 17. -->
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xlint:-options</arg>
                    <arg>${errorprone} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
