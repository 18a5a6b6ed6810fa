package dev.irmill.results.openapi;

import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.responses.ApiResponses;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springdoc.core.utils.Constants;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What holds for every route, and so stands in no controller. */
@ConditionalOnBooleanProperty(Constants.SPRINGDOC_ENABLED)
@Configuration(proxyBeanMethods = false)
class OpenApiConfiguration {
    private static final String TOKEN = "token";

    @Bean
    OpenAPI frontMatter() {
        String about =
                "Compiles batches of LLVM IR modules, and answers what changed between them and which pass did it."
                        + " A list is {items, next}; pass next as after for the following page.";
        SecurityScheme token = new SecurityScheme()
                .type(SecurityScheme.Type.HTTP)
                .scheme("bearer")
                .description("Needed if the server has IRMILL_TOKEN");
        return new OpenAPI()
                .info(new Info().title("irmill").version("1").description(about))
                .addServersItem(new Server().url("/"))
                .addSecurityItem(new SecurityRequirement())
                .addSecurityItem(new SecurityRequirement().addList(TOKEN))
                .components(new Components().addSecuritySchemes(TOKEN, token));
    }

    @Bean
    OperationCustomizer problemDetails() {
        Schema<?> problem = new ObjectSchema()
                .addProperty("status", new IntegerSchema())
                .addProperty("title", new StringSchema())
                .addProperty("detail", new StringSchema())
                .addProperty("instance", new StringSchema());
        ApiResponse refusal = new ApiResponse()
                .description("Why the request was refused, as RFC 9457 problem details")
                .content(new Content().addMediaType("application/problem+json", new MediaType().schema(problem)));
        return (operation, method) -> {
            operation.getResponses().addApiResponse(ApiResponses.DEFAULT, refusal);
            return operation;
        };
    }
}
