<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.oclvision</groupId>
    <artifactId>oclvision-build</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../build/pom.xml</relativePath>
  </parent>
  <artifactId>oclvision-platform</artifactId>
  <name>oclvision platform</name>
  <description>oclvision with its native libraries: the one dependency that applications add</description>

  <!-- These stay properties in the published POM, so that the profile below can replace them. -->
  <properties>
    <natives.linux-x86_64>${javacpp.platform}</natives.linux-x86_64>
    <natives.linux-arm64>${built.linux-arm64}</natives.linux-arm64>
    <natives.windows-x86_64>${built.windows-x86_64}</natives.windows-x86_64>
    <natives.javacpp>${javacpp.version}</natives.javacpp>
    <natives.opencl>${opencl.version}</natives.opencl>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.oclvision</groupId>
      <artifactId>oclvision</artifactId>
      <version>${project.version}</version>
    </dependency>

    <dependency>
      <groupId>org.oclvision</groupId>
      <artifactId>oclvision</artifactId>
      <version>${project.version}</version>
      <classifier>${natives.linux-x86_64}</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>${natives.javacpp}</version>
      <classifier>${natives.linux-x86_64}</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>opencl</artifactId>
      <version>${natives.opencl}</version>
      <classifier>${natives.linux-x86_64}</classifier>
    </dependency>

    <dependency>
      <groupId>org.oclvision</groupId>
      <artifactId>oclvision</artifactId>
      <version>${project.version}</version>
      <classifier>${natives.linux-arm64}</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>${natives.javacpp}</version>
      <classifier>${natives.linux-arm64}</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>opencl</artifactId>
      <version>${natives.opencl}</version>
      <classifier>${natives.linux-arm64}</classifier>
    </dependency>

    <dependency>
      <groupId>org.oclvision</groupId>
      <artifactId>oclvision</artifactId>
      <version>${project.version}</version>
      <classifier>${natives.windows-x86_64}</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>${natives.javacpp}</version>
      <classifier>${natives.windows-x86_64}</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>opencl</artifactId>
      <version>${natives.opencl}</version>
      <classifier>${natives.windows-x86_64}</classifier>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <pomElements>
            <properties>extended_interpolate</properties>
            <dependencies>keep</dependencies>
            <profiles>keep</profiles>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The option that narrows JavaCPP's presets narrows oclvision too. -->
      <id>one-platform</id>
      <activation>
        <property>
          <name>javacpp.platform</name>
        </property>
      </activation>
      <properties>
        <natives.linux-x86_64>${javacpp.platform}</natives.linux-x86_64>
        <natives.linux-arm64>${javacpp.platform}</natives.linux-arm64>
        <natives.windows-x86_64>${javacpp.platform}</natives.windows-x86_64>
      </properties>
    </profile>
  </profiles>
</project>
