package dev.irmill.it.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.Yaml;

/** The project's {@code docker-compose.yml}. */
record ComposeFile(Map<String, Map<String, Object>> services) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(:[?-][^}]*)?}");

    /** The checkout that this JVM runs in. */
    static Path root() {
        Path folder = Path.of(System.getProperty("irmill.root", "")).toAbsolutePath();
        while (!Files.exists(folder.resolve("docker-compose.yml"))) {
            folder = folder.getParent();
        }
        return folder;
    }

    static ComposeFile read() throws IOException {
        Map<String, Map<String, Map<String, Object>>> file =
                new Yaml().load(Files.readString(root().resolve("docker-compose.yml")));
        return new ComposeFile(file.get("services"));
    }

    /** The module whose jar a service runs. */
    String moduleOf(String service) {
        List<?> command = (List<?>) services.get(service).get("command");
        return command.get(0).toString().replace(".jar", "");
    }

    /** A service's environment, with Compose's variables filled in. */
    Map<String, String> environment(String service, Map<String, String> variables) {
        Map<String, String> environment = new TreeMap<>();
        Map<?, ?> given = (Map<?, ?>) services.get(service).get("environment");
        given.forEach((name, value) -> {
            // One without a value is passed on from the operator's shell, if it is set there.
            if (value != null) {
                String filled = VARIABLE.matcher(value.toString()).replaceAll(use -> variables.get(use.group(1)));
                environment.put(name.toString(), filled);
            }
        });
        return environment;
    }
}
