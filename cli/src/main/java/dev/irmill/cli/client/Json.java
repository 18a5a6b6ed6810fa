package dev.irmill.cli.client;

import java.io.InputStream;
import java.io.PrintStream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads and prints JSON as trees, so that {@code --json} passes on whatever a newer service adds. */
public final class Json {
    public static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private static final JsonFactory PARSERS = new JsonFactory();

    private Json() {}

    /** Reads a tree without a mapper, since setting one up takes a sixth of a short command's time. */
    static JsonNode read(InputStream in) {
        try (JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), in)) {
            JsonNode tree = parser.nextToken() == null ? NODES.missingNode() : readValue(parser);
            if (parser.nextToken() != null) {
                throw new StreamReadException(parser, "more text follows the answer");
            }
            return tree;
        }
    }

    private static JsonNode readValue(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = NODES.objectNode();
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    parser.nextToken();
                    object.set(name, readValue(parser));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = NODES.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(readValue(parser));
                }
                yield array;
            }
            case VALUE_STRING -> NODES.stringNode(parser.getString());
            case VALUE_NUMBER_INT -> NODES.numberNode(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            default -> NODES.nullNode();
        };
    }

    public static void print(JsonNode value, PrintStream out) {
        out.println(value.toPrettyString());
    }
}
