<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>sample</groupId>
  <artifactId>compile-module</artifactId>
  <version>1.0</version>
  <description>A project of its own that uses irmill's libraries. Copy it anywhere.</description>

  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <exec.mainClass>sample.CompileModule</exec.mainClass>
  </properties>

  <dependencies>
    <!-- It brings irmill-codegen, irmill-opt and irmill-ir along. -->
    <dependency>
      <groupId>dev.irmill</groupId>
      <artifactId>irmill-x86</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>
</project>
