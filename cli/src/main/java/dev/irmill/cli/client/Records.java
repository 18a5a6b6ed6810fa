package dev.irmill.cli.client;

import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.summary.Figures;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Makes the API's records of JSON trees. Jackson's mapper would do the same, but setting one up takes a sixth of a
 * short command's time. Unknown fields are skipped, so that a client can talk to a newer service.
 */
final class Records {
    private Records() {}

    /** @throws JacksonException or {@link IllegalArgumentException} if the tree has another shape */
    static <T> T of(JsonNode json, Class<T> type) {
        if (!json.isObject()) {
            throw new IllegalArgumentException("expected a " + type.getSimpleName());
        }
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            types[i] = components[i].getType();
            values[i] = value(json.path(components[i].getName()), components[i].getGenericType());
        }
        try {
            return type.getConstructor(types).newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("expected a " + type.getSimpleName(), e);
        }
    }

    static <T> List<T> listOf(JsonNode array, Class<T> type) {
        List<T> items = new ArrayList<>();
        array.forEach(item -> items.add(of(item, type)));
        return items;
    }

    private static @Nullable Object value(JsonNode json, Type type) {
        if (json.isNull() || json.isMissingNode()) {
            return null;
        }
        if (type instanceof ParameterizedType collection) {
            return collection(json, collection);
        }
        if (type == String.class) {
            return json.stringValue();
        }
        if (type == long.class || type == Long.class) {
            return json.longValue();
        }
        if (type == int.class || type == Integer.class) {
            return json.intValue();
        }
        if (type == Double.class) {
            return json.doubleValue();
        }
        if (type == boolean.class || type == Boolean.class) {
            return json.booleanValue();
        }
        if (type == Instant.class) {
            return Instant.parse(json.stringValue());
        }
        if (type == Figures.class) {
            return Figures.of(figure -> (Long) value(json.path(figure.key()), Long.class));
        }
        if (type == CompileOptions.class) {
            Map<String, @Nullable String> spelled = new HashMap<>();
            json.forEachEntry((label, value) -> spelled.put(label, value.isNull() ? null : value.asString("")));
            return CompileOptions.of(spelled);
        }
        return of(json, (Class<?>) type);
    }

    private static Object collection(JsonNode json, ParameterizedType type) {
        Type[] arguments = type.getActualTypeArguments();
        Type element = arguments[arguments.length - 1];
        if (type.getRawType() == List.class) {
            List<@Nullable Object> items = new ArrayList<>();
            json.forEach(item -> items.add(value(item, element)));
            return items;
        }
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        json.forEachEntry((key, item) -> entries.put(key, value(item, element)));
        return entries;
    }
}
