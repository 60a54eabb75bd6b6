<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bifocal</groupId>
    <artifactId>bifocal</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>bifocal-bench</artifactId>
  <description>Bifocal's side of the benchmark, and the checks that need a GPU.</description>

  <dependencies>
    <dependency>
      <groupId>io.bifocal</groupId>
      <artifactId>bifocal-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
