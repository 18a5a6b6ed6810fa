package dev.irmill.it.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.pipeline.CompileOptions;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds the OpenAPI document to the routes that exist and the fields that they answer with. */
@ExtendWith(SharedSystem.Resolver.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OpenApiIT {
    private final SharedSystem system;
    private final JsonNode document;

    OpenApiIT(SharedSystem system) {
        this.system = system;

        this.document =
                JsonMapper.shared().readTree(system.api().get("/openapi.json").body());
    }

    @Test
    void describesExactlyTheRoutesThatExist() {
        Set<String> served = new TreeSet<>();
        RequestMappingHandlerMapping routes = system.bean(RequestMappingHandlerAdapter.class)
                .getApplicationContext()
                .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class);
        routes.getHandlerMethods().keySet().forEach(route -> {
            for (String path : route.getPatternValues()) {
                route.getMethodsCondition().getMethods().forEach(method -> served.add(method + " " + path));
            }
        });
        served.removeIf(route -> !route.contains(" /api/"));
        Set<String> described = new TreeSet<>();
        document.path("paths")
                .forEachEntry((path, item) -> item.propertyNames().stream()
                        .filter(method -> !method.equals("parameters"))
                        .forEach(method -> described.add(method.toUpperCase(Locale.ROOT) + " " + path)));

        assertThat(described).isEqualTo(served);
    }

    @Test
    void describesTheFieldsOfEachAnswer() {
        Story story = Story.tell(system.api());
        Cli cli = new Cli(system.api());
        Object module = system.module(story.base(), "dir/loads.ll").get("id");
        String query = "?base=%d&head=%d&module=dir/loads.ll&function=callee&name=callee"
                .formatted(story.base(), story.head());

        document.path("paths").forEachEntry((path, item) -> {
            JsonNode schema = resolve(item.at("/get/responses/200")).at("/content/application~1json/schema");
            if (!schema.isMissingNode()) {
                Object id = path.startsWith("/api/v1/batches") ? story.base() : module;
                assertFits(cli.get(path.replace("/api/v1", "").replace("{id}", id.toString()) + query), schema, path);
            }
        });
    }

    @Test
    void describesEachOptionAndIsServedAsYamlToo() {
        JsonNode parameters = document.requiredAt("/paths/~1api~1v1~1batches/post/parameters");

        assertThat(parameters.findValuesAsString("name"))
                .containsAll(CompileOptions.DEFAULT.spelled().keySet());
        assertThat(Api.text(system.api().get("/openapi.yaml")))
                .startsWith("openapi: 3.1")
                .contains("/api/v1/compare:");
    }

    private void assertFits(JsonNode value, JsonNode reference, String where) {
        JsonNode schema = resolve(reference);
        if (value.isNull()) {
            assertThat(reference.toString())
                    .as("the schema of %s, which is null", where)
                    .contains("\"null\"");
        } else if (value.isObject() && schema.has("properties")) {
            assertThat(value.propertyNames())
                    .as(where)
                    .isSubsetOf(schema.path("properties").propertyNames());
            schema.path("required")
                    .forEach(name -> assertThat(value.has(name.asString()))
                            .as("%s has %s", where, name)
                            .isTrue());
            value.forEachEntry(
                    (name, part) -> assertFits(part, schema.path("properties").path(name), where + "." + name));
        } else if (value.isArray()) {
            value.forEach(item -> assertFits(item, schema.path("items"), where));
        }
    }

    private JsonNode resolve(JsonNode node) {
        JsonNode unlessNull = node.has("oneOf") ? node.at("/oneOf/0") : node;
        return unlessNull.has("$ref")
                ? document.requiredAt(unlessNull.path("$ref").asString().substring(1))
                : unlessNull;
    }
}
