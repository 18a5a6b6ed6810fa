package dev.irmill.results.openapi;

import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Locale;
import org.springdoc.core.utils.Constants;
import org.springdoc.webmvc.api.OpenApiWebMvcResource;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the document that springdoc generates under the manual's two names, beside its own. */
@ConditionalOnBooleanProperty(Constants.SPRINGDOC_ENABLED)
@Hidden
@RestController
class OpenApiController {
    private static final String SPRINGDOC_PATH = "/v3/api-docs";

    private final OpenApiWebMvcResource document;

    OpenApiController(OpenApiWebMvcResource document) {
        this.document = document;
    }

    /** As plain text, which a browser shows rather than saves. */
    @GetMapping(path = "/openapi.yaml", produces = "text/plain;charset=UTF-8")
    byte[] yaml(HttpServletRequest request) throws IOException {
        return document.openapiYaml(request, SPRINGDOC_PATH, Locale.ROOT);
    }

    @GetMapping(path = "/openapi.json", produces = MediaType.APPLICATION_JSON_VALUE)
    byte[] json(HttpServletRequest request) throws IOException {
        return document.openapiJson(request, SPRINGDOC_PATH, Locale.ROOT);
    }
}
