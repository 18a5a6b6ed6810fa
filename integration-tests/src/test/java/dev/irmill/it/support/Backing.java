package dev.irmill.it.support;

import dev.irmill.cli.embedded.Broker;
import dev.irmill.cli.embedded.Ports;
import dev.irmill.cli.embedded.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A real broker and database: containers where a Docker engine answers, and else the embedded ones. */
record Backing(Map<String, String> properties, List<AutoCloseable> parts) {
    static Backing start(Path folder) throws IOException {
        return DockerClientFactory.instance().isDockerAvailable() ? inContainers() : embedded(folder);
    }

    private static Backing inContainers() {
        KafkaContainer kafka = new KafkaContainer("apache/kafka:4.4.0")
                .withEnv("KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR", "1")
                .withEnv("KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR", "1");
        PostgreSQLContainer postgres = new PostgreSQLContainer("postgres:18");
        kafka.start();
        postgres.start();
        return new Backing(
                properties(
                        kafka.getBootstrapServers(),
                        postgres.getJdbcUrl(),
                        postgres.getUsername(),
                        postgres.getPassword()),
                List.of(kafka, postgres));
    }

    private static Backing embedded(Path folder) throws IOException {
        int[] ports = Ports.free(3);
        Map<String, String> quickJoins = Map.of("group.share.heartbeat.interval.ms", "1000");
        Broker broker = Broker.start(folder.resolve("kafka"), ports[0], ports[1], quickJoins);
        Postgres postgres = Postgres.start(folder.resolve("postgres"), ports[2]);
        String password = Postgres.password(folder.resolve("postgres"));
        return new Backing(
                properties(Ports.LOOPBACK + ":" + ports[0], Postgres.url(ports[2]), Postgres.USER, password),
                List.of(broker, postgres));
    }

    private static Map<String, String> properties(String brokers, String database, String user, String password) {
        return Map.of(
                "spring.kafka.bootstrap-servers", brokers,
                "spring.datasource.url", database,
                "spring.datasource.username", user,
                "spring.datasource.password", password);
    }
}
