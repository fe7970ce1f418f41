<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.seawall</groupId>
    <artifactId>seawall</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>seawall-agent</artifactId>
  <name>Seawall agent</name>

  <properties>
    <forkCount>2</forkCount>
    <maven.compiler.release>8</maven.compiler.release>
    <maven.compiler.testRelease>17</maven.compiler.testRelease>
    <javac.lint>-Xlint:all,-options,-processing,-classfile</javac.lint>
    <nullaway.level>ERROR</nullaway.level>
  </properties>

  <dependencies>
    <!-- Bundled. "optional" keeps them off the class path of a build that depends on the jar. -->
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
      <version>1.18.17</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy-agent</artifactId>
      <version>1.18.17</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.7</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-exposition-textformats</artifactId>
      <version>1.10.0</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <!-- The Jedis adapter compiles against this too, so only its tests hold it to Jedis 4. -->
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>8.0.2</version>
      <optional>true</optional>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>

    <!-- Compiled against, in the oldest version that is supported. -->
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp</artifactId>
      <version>3.12.13</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents</groupId>
      <artifactId>httpclient</artifactId>
      <version>4.5.14</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents</groupId>
      <artifactId>httpasyncclient</artifactId>
      <version>4.1.5</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.client5</groupId>
      <artifactId>httpclient5</artifactId>
      <version>5.1.3</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-api</artifactId>
      <version>1.30.2</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <version>5.3.7.RELEASE</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.50.3.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>javax.servlet</groupId>
      <artifactId>javax.servlet-api</artifactId>
      <version>3.1.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.projectreactor.netty</groupId>
      <artifactId>reactor-netty-http</artifactId>
      <version>1.0.39</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-core</artifactId>
      <version>4.0.3</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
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
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>3.0.9</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.resilience4j</groupId>
      <artifactId>resilience4j-circuitbreaker</artifactId>
      <version>2.4.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>seawall-agent</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <!-- The adapter for java.net.http, which is loaded by name where that module exists. -->
            <id>java11</id>
            <goals><goal>compile</goal></goals>
            <configuration>
              <release>11</release>
              <compileSourceRoots>
                <compileSourceRoot>${project.basedir}/src/main/java11</compileSourceRoot>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skip>${skip.unitTests}</skip>
          <excludedGroups>${unit.excludedGroups}</excludedGroups>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The last step below overwrites this jar, so it is never up to date. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/merged.zip</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes><exclude>redis.clients:jedis</exclude></excludes>
              </artifactSet>
              <relocations>
                <relocation>
                  <!-- Every class loader and module can see java.lang. -->
                  <pattern>io.seawall.instrument.bridge</pattern>
                  <shadedPattern>java.lang</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>net.bytebuddy:byte-buddy</artifact>
                  <includes><include>net/bytebuddy/jar/asm/**</include></includes>
                </filter>
                <filter>
                  <artifact>io.seawall:seawall-agent</artifact>
                  <excludes><exclude>io/seawall/fleet/redis/**</exclude></excludes>
                </filter>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                    <exclude>module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
          <execution>
            <!-- Renames our Jedis, so that no agent instruments it. The adapter for the
                 application's Jedis must keep the real names, hence a step of its own. -->
            <id>jedis</id>
            <phase>package</phase>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/jedis.zip</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes><include>redis.clients:jedis</include></includes>
              </artifactSet>
              <minimizeJar>true</minimizeJar>
              <relocations>
                <relocation>
                  <pattern>redis.clients.jedis</pattern>
                  <shadedPattern>io.seawall.fleet.jedis</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>io.seawall:seawall-agent</artifact>
                  <includes><include>io/seawall/fleet/redis/**</include></includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <!-- Moves all but the launcher to core/*.classdata, where no class path finds it. -->
            <phase>package</phase>
            <goals><goal>run</goal></goals>
            <configuration>
              <target>
                <property name="merged" value="${project.build.directory}/merged.zip"/>
                <property name="agent" value="${project.build.directory}/seawall-agent.jar"/>
                <property name="unpacked" value="${project.build.directory}/unpacked"/>
                <delete file="${agent}"/>
                <delete dir="${unpacked}"/>
                <!-- Renaming entries straight from the zip would reopen it for each of them. -->
                <unzip dest="${unpacked}">
                  <fileset dir="${project.build.directory}" includes="merged.zip,jedis.zip"/>
                  <patternset includes="**/*.class" excludes="io/seawall/launch/**"/>
                  <globmapper from="*.class" to="core/*.classdata"/>
                </unzip>
                <jar destfile="${agent}" filesonly="true" modificationtime="2026-01-01T00:00:00">
                  <manifest>
                    <attribute name="Premain-Class" value="io.seawall.launch.Launcher"/>
                    <attribute name="Agent-Class" value="io.seawall.launch.Launcher"/>
                    <attribute name="Main-Class" value="io.seawall.launch.Launcher"/>
                    <attribute name="Add-Exports" value="jdk.attach/sun.tools.attach"/>
                    <attribute name="Can-Retransform-Classes" value="true"/>
                    <attribute name="Implementation-Title" value="Seawall"/>
                    <attribute name="Implementation-Version" value="${project.version}"/>
                  </manifest>
                  <fileset dir="src/main/jar"/>
                  <zipfileset src="${merged}" includes="io/seawall/launch/*.class"/>
                  <fileset dir="${unpacked}"/>
                  <zipfileset src="${merged}" excludes="**/*.class,META-INF/**" prefix="core"/>
                </jar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
