<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.irmill</groupId>
    <artifactId>irmill</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>irmill-prove</artifactId>
  <description>Proofs of rules and of optimized functions, with an SMT solver</description>

  <dependencies>
    <dependency>
      <groupId>dev.irmill</groupId>
      <artifactId>irmill-opt</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>tools.aqua</groupId>
      <artifactId>z3-turnkey</artifactId>
      <!-- Later builds need glibc 2.38, which Debian 12 does not have. -->
      <version>4.14.1</version>
    </dependency>
    <dependency>
      <groupId>dev.irmill</groupId>
      <artifactId>irmill-ir</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
