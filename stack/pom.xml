<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bifocal</groupId>
    <artifactId>bifocal</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>bifocal-stack</artifactId>
  <description>Postgres, Temporal and MLflow as local processes.</description>

  <dependencies>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
  </dependencies>
</project>
