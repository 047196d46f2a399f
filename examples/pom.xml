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
  <artifactId>oclvision-examples</artifactId>
  <name>oclvision examples</name>
  <description>Small programs that use the library as an application does. Not published.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.oclvision</groupId>
      <artifactId>oclvision-platform</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>oclvision-examples</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- Two of the library's test helpers serve here too. -->
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${checkout}/src/test/java/org/oclvision/testing</root>
              </compileSourceRoots>
              <testIncludes>
                <include>org/**</include>
                <include>ChildJvm.java</include>
                <include>TempFolder.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
