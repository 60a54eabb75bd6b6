<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bifocal</groupId>
    <artifactId>bifocal-model-zoo</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>bifocal-graph</artifactId>
  <description>Tensors, operators, shapes, parameters and cost counts, in plain Java.</description>
</project>
