<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bifocal</groupId>
    <artifactId>bifocal</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>bifocal-cli</artifactId>
  <description>The command line and the local stack.</description>

  <dependencies>
    <dependency>
      <groupId>io.bifocal</groupId>
      <artifactId>bifocal-stack</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only for the syntax of experiment files. All else goes through the REST API. -->
    <dependency>
      <groupId>io.bifocal</groupId>
      <artifactId>bifocal-orchestrator</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>io.bifocal</groupId>
          <artifactId>bifocal-registry</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.temporal</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
