<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets test-release.sh copy released artifacts from the usual local repository. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
  <profiles>
    <profile>
      <id>borrow</id>
      <repositories>
        <repository>
          <id>usual</id>
          <url>file://${user.home}/.m2/repository</url>
          <snapshots>
            <enabled>false</enabled>
          </snapshots>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>usual</id>
          <url>file://${user.home}/.m2/repository</url>
          <snapshots>
            <enabled>false</enabled>
          </snapshots>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles>
    <activeProfile>borrow</activeProfile>
  </activeProfiles>
</settings>
