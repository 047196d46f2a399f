<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.oclvision</groupId>
    <artifactId>oclvision-build</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../build/pom.xml</relativePath>
  </parent>
  <artifactId>oclvision-spark-runtime</artifactId>
  <packaging>pom</packaging>
  <name>Spark's own jars</name>
  <description>
    Writes the class path of a plain Spark for the cluster test. In one build with ours, Maven would
    replace Spark's protobuf and Gson, and hide any clash. Not published.
  </description>

  <properties>
    <checkout>${project.basedir}/../..</checkout>
    <cluster.spark>${spark.version}</cluster.spark>
    <cluster.scala>2.13</cluster.scala>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${cluster.scala}</artifactId>
      <version>${cluster.spark}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
