package dev.irmill.results.openapi;

import dev.irmill.pipeline.BatchOption;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.summary.Figure;
import dev.irmill.pipeline.summary.Figures;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.QueryParameter;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springdoc.core.utils.Constants;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;

/** Describes the options and the figures from their tables, since neither has a record with a component for each. */
@ConditionalOnBooleanProperty(Constants.SPRINGDOC_ENABLED)
@Component
class TableSchemas implements ModelConverter, OperationCustomizer {
    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Class<?> raw = Json.mapper().constructType(type.getType()).getRawClass();
        if (raw != CompileOptions.class && raw != Figures.class) {
            return chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
        }
        Schema<?> table = new ObjectSchema();
        if (raw == Figures.class) {
            Figure.ALL.forEach(figure -> table.addProperty(figure.key(), schemaOf(figure)));
        } else {
            Stream.of(BatchOption.values()).forEach(option -> table.addProperty(option.label(), schemaOf(option)));
        }
        context.defineModel(raw.getSimpleName(), table);
        return new Schema<>().$ref(raw.getSimpleName());
    }

    @Override
    public Operation customize(Operation operation, HandlerMethod route) {
        if (route.hasMethodAnnotation(TakesBatchOptions.class)) {
            for (BatchOption option : BatchOption.values()) {
                operation.addParametersItem(new QueryParameter()
                        .name(option.label())
                        .description(option.help())
                        .schema(schemaOf(option)));
            }
        }
        return operation;
    }

    private static Schema<?> schemaOf(Figure figure) {
        return typed("integer", true)
                .description(figure.title() + ". " + figure.source().meaning());
    }

    private static Schema<?> schemaOf(BatchOption option) {
        String type = switch (option.type()) {
            case LEVEL -> "integer";
            case TOGGLE -> "boolean";
            case TEXT -> "string";
        };
        Schema<?> schema = typed(type, option.fallback() == null).description(option.help());
        if (option.type() == BatchOption.Type.LEVEL) {
            schema.addType("string");
        }
        if (option.fallback() != null) {
            schema.setDefault(option.fallback());
        }
        return schema;
    }

    private static Schema<?> typed(String type, boolean nullable) {
        Schema<?> schema = new JsonSchema();
        schema.addType(type);
        if (nullable) {
            schema.addType("null");
        }
        return schema;
    }
}
