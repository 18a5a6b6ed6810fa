package dev.irmill.results.openapi;

import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.utils.Constants;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Says which fields of a record may be null, as its JSpecify annotations do, and requires all others. */
@ConditionalOnBooleanProperty(Constants.SPRINGDOC_ENABLED)
@Component
class RecordNullness implements ModelConverter {
    private static final String NULL = "null";

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Schema<?> resolved = chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
        Class<?> raw = Json.mapper().constructType(type.getType()).getRawClass();
        if (resolved != null && raw.isRecord()) {
            String reference = resolved.get$ref();
            Schema<?> model = reference == null
                    ? resolved
                    : context.getDefinedModels().get(reference.substring(Components.COMPONENTS_SCHEMAS_REF.length()));
            if (model != null && model.getProperties() != null) {
                mark(model, raw.getRecordComponents());
            }
        }
        return resolved;
    }

    private static void mark(Schema<?> model, RecordComponent[] components) {
        List<String> required = new ArrayList<>();
        for (RecordComponent component : components) {
            Schema<?> field = model.getProperties().get(component.getName());
            if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                required.add(component.getName());
            } else if (field != null) {
                allowNull(field);
            }
        }
        model.setRequired(required);
    }

    private static void allowNull(Schema<?> field) {
        if (field.get$ref() != null) {
            field.addOneOfItem(new JsonSchema().$ref(field.get$ref()))
                    .addOneOfItem(new JsonSchema().types(Set.of(NULL)));
            field.set$ref(null);
        } else if (field.getOneOf() == null) {
            field.addType(NULL);
        }
    }
}
