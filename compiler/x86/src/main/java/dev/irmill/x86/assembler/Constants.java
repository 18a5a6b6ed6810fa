package dev.irmill.x86.assembler;

import java.lang.reflect.Field;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads the names of iced-x86's numbers, which it has only as the names of fields. */
final class Constants {
    private Constants() {}

    /** The names of a class's constants in lower case, by their values. */
    static Map<Integer, String> namesIn(Class<?> type) {
        Map<Integer, String> names = new TreeMap<>();
        try {
            for (Field field : type.getFields()) {
                names.put(field.getInt(null), field.getName().toLowerCase(Locale.ROOT));
            }
        } catch (IllegalAccessException denied) {
            throw new LinkageError("the constants of " + type + " cannot be read", denied);
        }
        return names;
    }
}
