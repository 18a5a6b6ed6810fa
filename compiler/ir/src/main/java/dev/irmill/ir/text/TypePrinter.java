package dev.irmill.ir.text;

import dev.irmill.ir.ArrayType;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.IntType;
import dev.irmill.ir.StructType;
import dev.irmill.ir.TargetType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.VectorType;
import dev.irmill.ir.schema.AttributeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prints types and attributes. Each is spelled once, and copied after that. */
final class TypePrinter {
    private static final Comparator<Attribute> PRINTED_ORDER = (a, b) -> Integer.compare(rankOf(a), rankOf(b));

    private final Output out;
    private final Types types;
    private final IdentityHashMap<Object, byte[]> spellings = new IdentityHashMap<>();
    private final IdentityHashMap<StructType, Integer> structNumbers = new IdentityHashMap<>();
    private final Map<AttributeSet, Integer> groups = new LinkedHashMap<>();

    TypePrinter(Output out, Types types) {
        this.out = out;
        this.types = types;
    }

    Output print(Type type) {
        if (type == types.ptr()) {
            return out.put('p').put('t').put('r');
        }
        if (type instanceof IntType integer) {
            return out.put('i').number(integer.width());
        }
        byte[] known = spellings.get(type);
        if (known != null) {
            return out.put(known);
        }
        int start = out.size();
        spell(type);
        spellings.put(type, out.since(start));
        return out;
    }

    private void spell(Type type) {
        if (type instanceof StructType struct) {
            String name = struct.name();
            if (struct.isLiteral()) {
                printBody(struct);
            } else if (name == null) {
                structNumbers.putIfAbsent(struct, structNumbers.size());
                out.put('%').number(structNumbers.getOrDefault(struct, 0));
            } else {
                out.put('%').name(name);
            }
        } else if (type instanceof ArrayType array) {
            out.put('[').put(Long.toUnsignedString(array.length())).put(" x ");
            print(array.element()).put(']');
        } else if (type instanceof VectorType vector) {
            out.put(vector.isScalable() ? "<vscale x " : "<")
                    .number(vector.length())
                    .put(" x ");
            print(vector.element()).put('>');
        } else if (type instanceof FunctionType function) {
            print(function.result()).put(" (");
            printList(function.parameters());
            if (function.isVarArgs()) {
                out.put(function.parameters().isEmpty() ? "..." : ", ...");
            }
            out.put(')');
        } else if (type instanceof TargetType target) {
            out.put("target(").quoted(target.name());
            for (Type parameter : target.typeParameters()) {
                out.comma();
                print(parameter);
            }
            target.intParameters().forEach(parameter -> out.comma().number(Integer.toUnsignedLong(parameter)));
            out.put(')');
        } else {
            out.put(type.toString());
        }
    }

    private void printList(List<Type> list) {
        for (int i = 0; i < list.size(); i++) {
            if (i > 0) {
                out.comma();
            }
            print(list.get(i));
        }
    }

    private void printBody(StructType struct) {
        String padding = struct.fields().isEmpty() ? "" : " ";
        out.put(struct.isPacked() ? "<{" : "{").put(padding);
        printList(struct.fields());
        out.put(padding).put(struct.isPacked() ? "}>" : "}");
    }

    /** Prints the identified structs: first those that have a number, in its order. */
    void printDefinitions() {
        List<StructType> structs = new ArrayList<>(types.identifiedStructs());
        structs.sort((a, b) -> Boolean.compare(a.name() != null, b.name() != null));
        for (StructType struct : structs) {
            if (struct.name() == null) {
                structNumbers.put(struct, structNumbers.size());
            }
        }
        out.put(structs.isEmpty() ? "" : "\n");
        for (StructType struct : structs) {
            print(struct).put(" = type ");
            if (struct.isOpaque()) {
                out.put("opaque");
            } else {
                printBody(struct);
            }
            out.put('\n');
        }
    }

    /** Prints the attributes of a parameter or a result, with a space before each. */
    void print(AttributeSet set) {
        if (set.isEmpty()) {
            return;
        }
        byte[] known = spellings.get(set);
        if (known != null) {
            out.put(known);
            return;
        }
        int start = out.size();
        spell(set, false);
        spellings.put(set, out.since(start));
    }

    /** Prints a space and the number of the group that holds these attributes, if there are any. */
    void printGroupOf(AttributeSet set) {
        if (!set.isEmpty()) {
            out.put(" #").number(groupOf(set));
        }
    }

    int groupOf(AttributeSet set) {
        Integer known = groups.putIfAbsent(set, groups.size());
        return known != null ? known : groups.size() - 1;
    }

    void printGroups() {
        out.put(groups.isEmpty() ? "" : "\n");
        groups.forEach((set, number) -> {
            out.put("attributes #").number(number).put(" = {");
            spell(set, true);
            out.put(" }\n");
        });
    }

    private void spell(AttributeSet set, boolean inGroup) {
        List<Attribute> attributes = new ArrayList<>(set.list());
        attributes.sort(PRINTED_ORDER);
        for (Attribute attribute : attributes) {
            out.put(' ');
            if (attribute.quoted()) {
                out.quoted(attribute.name());
                if (!attribute.argument().isEmpty()) {
                    out.put('=').quoted(attribute.argument());
                }
            } else {
                spellKeyword(attribute, inGroup);
            }
        }
    }

    private void spellKeyword(Attribute attribute, boolean inGroup) {
        AttributeKind kind = AttributeKind.of(attribute);
        Type type = attribute.type();
        out.put(attribute.name());
        if (type != null) {
            out.put('(');
            print(type).put(')');
        } else if (kind == AttributeKind.ALIGN || (kind == AttributeKind.ALIGNSTACK && inGroup)) {
            out.put(inGroup ? '=' : ' ').put(attribute.argument());
        } else if (!attribute.argument().isEmpty()) {
            out.put('(').put(attribute.argument()).put(')');
        }
    }

    private static int rankOf(Attribute attribute) {
        AttributeKind kind = AttributeKind.of(attribute);
        return kind == null ? Integer.MAX_VALUE : kind.ordinal();
    }
}
