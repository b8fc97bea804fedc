<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- Only names the libraries that Server.java runs with. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>tasidecar</groupId>
  <artifactId>minestom-test-server</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>net.minestom</groupId>
      <artifactId>minestom</artifactId>
      <version>2026.08.28-26.2</version>
    </dependency>
  </dependencies>
</project>
