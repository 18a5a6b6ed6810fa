package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.cluster.Cluster;
import dev.irmill.it.cluster.Node;
import dev.irmill.it.cluster.Topology;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

/** The services on a broker that wants TLS and a SASL login. Their logs stay in target/secured. */
class SecuredBusIT {
    private static final Path FOLDER = Path.of("target", "secured").toAbsolutePath();
    private static final Path KEYS = FOLDER.resolve("broker.p12");
    private static final Path CERTIFICATE = FOLDER.resolve("broker.pem");
    private static final String PASSWORD = "bus-password";
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    private static final Map<String, String> TRUST_BY_STORE = Map.of(
            "SPRING_KAFKA_SSL_TRUST_STORE_LOCATION",
            CERTIFICATE.toUri().toString(),
            "SPRING_KAFKA_SSL_TRUST_STORE_TYPE",
            "PEM");
    private static final Map<String, String> TRUST_BY_BUNDLE = Map.of(
            "SPRING_KAFKA_SSL_BUNDLE",
            "bus",
            "SPRING_SSL_BUNDLE_PEM_BUS_TRUSTSTORE_CERTIFICATE",
            CERTIFICATE.toString());

    private static Cluster cluster;

    @BeforeAll
    static void start() throws IOException {
        FileSystemUtils.deleteRecursively(FOLDER);
        Files.createDirectories(FOLDER);
        keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:127.0.0.1");
        keytool("-exportcert", "-rfc", "-file", CERTIFICATE);

        Map<String, String> broker = new HashMap<>();
        // PLAINTEXT is only the name of the embedded broker's listener.
        broker.put("listener.security.protocol.map", "PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT");
        broker.put("inter.broker.listener.name", "PLAINTEXT");
        broker.put("sasl.enabled.mechanisms", "PLAIN");
        broker.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
        broker.put(
                "listener.name.plaintext.plain.sasl.jaas.config",
                LOGIN + "username=irmill password=\"%s\" user_irmill=\"%1$s\";".formatted(PASSWORD));
        broker.put("ssl.keystore.location", KEYS.toString());
        broker.put("ssl.keystore.password", PASSWORD);
        broker.put("ssl.truststore.location", CERTIFICATE.toString());
        broker.put("ssl.truststore.type", "PEM");
        cluster = new Cluster(FOLDER, Topology.COMPOSE, broker);
    }

    private static void keytool(Object... arguments) {
        Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
        List<Object> command = new ArrayList<>(List.of(keytool, "-keystore", KEYS, "-storepass", PASSWORD));
        command.addAll(List.of(arguments));
        Command.run(command.toArray()).succeeded();
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static Node start(String service, Map<String, String> trust, String password) throws IOException {
        Map<String, String> settings = new HashMap<>(trust);
        settings.put("SPRING_KAFKA_SECURITY_PROTOCOL", "SASL_SSL");
        settings.put("SPRING_KAFKA_PROPERTIES_SASL_MECHANISM", "PLAIN");
        settings.put(
                "SPRING_KAFKA_PROPERTIES_SASL_JAAS_CONFIG",
                LOGIN + "username=irmill password=\"%s\";".formatted(password));
        return cluster.start(service, List.of(), Cluster.QUICK_JVM, settings);
    }

    @Test
    void springsPropertiesAreAllThatTheServicesNeed() throws IOException {
        Node store = start(Cluster.STORE, TRUST_BY_STORE, PASSWORD);
        Node frontend = start("frontend-svc", TRUST_BY_BUNDLE, PASSWORD);
        Node midend = start(Cluster.MIDEND, TRUST_BY_STORE, PASSWORD);
        List.of(store, frontend, midend).forEach(Node::awaitHealth);
        Map<String, byte[]> modules = Programs.programs(3, 5);

        Batch batch = store.api().compile("emit=ll", modules);

        assertThat(batch.counts().succeeded()).isEqualTo(3);
        Local.assertSameFiles(store.api().artifacts(batch.id(), ""), Local.artifacts(modules, batch.options()));
    }

    @Test
    void aWorkerWithTheWrongPasswordIsDownAndSaysWhy() throws IOException {
        Node worker = start("backend-x86-svc", TRUST_BY_STORE, "another-password");

        Api.eventually().until(() -> worker.log().contains("Invalid username or password"));

        Api.eventually().until(() -> worker.api().get("/actuator/health").statusCode() == 503);
        assertThat(worker.log()).doesNotContain("another-password");
        worker.kill();
    }
}
