package dev.irmill.cli.embedded;

import java.util.Map;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** The one login that the embedded broker accepts, on both of its ports. Its password never leaves this process. */
record BrokerLogin(String password) {
    private static final String PROTOCOL = "SASL_PLAINTEXT";
    private static final String MECHANISM = "PLAIN";

    /** {@code PLAINTEXT} is the name of the listener for clients, and not its protocol. */
    Map<String, String> brokerSettings() {
        String accepting = "%s user_irmill=\"%s\";".formatted(login(), password);
        return Map.of(
                "listener.security.protocol.map", "PLAINTEXT:" + PROTOCOL + ",CONTROLLER:" + PROTOCOL,
                "inter.broker.listener.name", "PLAINTEXT",
                "sasl.enabled.mechanisms", MECHANISM,
                "sasl.mechanism.inter.broker.protocol", MECHANISM,
                "sasl.mechanism.controller.protocol", MECHANISM,
                "listener.name.plaintext.plain.sasl.jaas.config", accepting,
                "listener.name.controller.plain.sasl.jaas.config", accepting);
    }

    Map<String, String> clientProperties() {
        return Map.of(
                "spring.kafka.security.protocol", PROTOCOL,
                "spring.kafka.properties.sasl.mechanism", MECHANISM,
                "spring.kafka.properties.sasl.jaas.config", login() + ";");
    }

    /** The same for a client that Spring does not make. */
    Map<String, Object> clientSettings(String server) {
        return Map.of(
                "bootstrap.servers", server,
                "security.protocol", PROTOCOL,
                "sasl.mechanism", MECHANISM,
                "sasl.jaas.config", login() + ";");
    }

    private String login() {
        return "%s required username=irmill password=\"%s\"".formatted(PlainLoginModule.class.getName(), password);
    }
}
