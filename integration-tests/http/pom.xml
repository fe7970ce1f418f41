<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.seawall</groupId>
    <artifactId>integration-tests</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>it-http</artifactId>
  <description>Every HTTP client against every fault, and the rules for timeouts and retries.</description>

  <properties>
    <clients>${project.build.directory}/clients</clients>
  </properties>

  <dependencies>
    <dependency>
      <!-- The driver is compiled against the oldest OkHttp and runs on each. -->
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-sse</artifactId>
      <version>3.12.13</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.seawall</groupId>
      <artifactId>it-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>pre-integration-test</phase>
            <goals><goal>copy</goal></goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>com.squareup.okhttp3</groupId><artifactId>okhttp</artifactId><version>3.12.13</version>
                  <outputDirectory>${clients}/okhttp3</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>com.squareup.okhttp3</groupId><artifactId>okhttp-sse</artifactId><version>3.12.13</version>
                  <outputDirectory>${clients}/okhttp3</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>com.squareup.okio</groupId><artifactId>okio</artifactId><version>1.15.0</version>
                  <outputDirectory>${clients}/okhttp3</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>com.squareup.okhttp3</groupId><artifactId>okhttp</artifactId><version>4.12.0</version>
                  <outputDirectory>${clients}/okhttp4</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>com.squareup.okhttp3</groupId><artifactId>okhttp-sse</artifactId><version>4.12.0</version>
                  <outputDirectory>${clients}/okhttp4</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>com.squareup.okio</groupId><artifactId>okio-jvm</artifactId><version>3.6.0</version>
                  <outputDirectory>${clients}/okhttp4</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-stdlib</artifactId><version>2.1.21</version>
                  <outputDirectory>${clients}/okhttp4</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>com.squareup.okhttp3</groupId><artifactId>okhttp-jvm</artifactId><version>5.5.1</version>
                  <outputDirectory>${clients}/okhttp5</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>com.squareup.okhttp3</groupId><artifactId>okhttp-sse</artifactId><version>5.5.1</version>
                  <outputDirectory>${clients}/okhttp5</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>com.squareup.okio</groupId><artifactId>okio-jvm</artifactId><version>3.18.1</version>
                  <outputDirectory>${clients}/okhttp5</outputDirectory>
                </artifactItem>
                <artifactItem>
                  <groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-stdlib</artifactId><version>2.1.21</version>
                  <outputDirectory>${clients}/okhttp5</outputDirectory>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
