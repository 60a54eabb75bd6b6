<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bifocal</groupId>
    <artifactId>bifocal</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>bifocal-model-zoo</artifactId>
  <packaging>pom</packaging>
  <description>Models, data and runtime as a library, with no Spring, Temporal or SQL.</description>

  <modules>
    <module>graph</module>
    <module>data</module>
    <module>models</module>
    <module>runtime</module>
  </modules>
</project>
