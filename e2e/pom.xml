<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bifocal</groupId>
    <artifactId>bifocal</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>bifocal-e2e</artifactId>
  <description>Tests of the whole system and of the boundaries between its modules.</description>

  <dependencies>
    <dependency>
      <groupId>io.bifocal</groupId>
      <artifactId>bifocal-web</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.bifocal</groupId>
      <artifactId>bifocal-workers</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- After the others, or its exclusions would hide the registry. -->
    <dependency>
      <groupId>io.bifocal</groupId>
      <artifactId>bifocal-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
