package dev.irmill.results.web;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.yaml.snakeyaml.Yaml;

/** Serves the OpenAPI document. It is written by hand, to say what things mean; a test holds it to the routes. */
@RestController
class OpenApiController {
    private static final Resource DOCUMENT = new ClassPathResource("openapi.yaml", OpenApiController.class);

    /** As plain text, which a browser shows rather than saves. */
    @GetMapping(path = "/openapi.yaml", produces = "text/plain;charset=UTF-8")
    String yaml() throws IOException {
        return DOCUMENT.getContentAsString(StandardCharsets.UTF_8);
    }

    @GetMapping(
            path = {"/openapi.json", "/v3/api-docs"},
            produces = MediaType.APPLICATION_JSON_VALUE)
    Map<String, Object> json() throws IOException {
        return new Yaml().load(yaml());
    }
}
