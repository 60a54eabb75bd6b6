<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bifocal</groupId>
    <artifactId>bifocal-model-zoo</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>bifocal-models</artifactId>
  <description>LEAF-Mamba and LDFE with their losses and recipes, written on the graph.</description>

  <dependencies>
    <dependency>
      <groupId>io.bifocal</groupId>
      <artifactId>bifocal-graph</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.bifocal</groupId>
      <artifactId>bifocal-data</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
      <version>1.15.0</version>
    </dependency>
  </dependencies>
</project>
