package dev.irmill.codegen.dwarf;

import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Value;
import dev.irmill.ir.schema.DwarfNames;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the fields of debug metadata, which hold keywords and numbers as the text spells them. */
final class Fields {
    private static final Map<String, Long> FLAGS = DwarfNames.FLAGS.numbers();
    private static final Map<String, Long> SUBPROGRAM_FLAGS = DwarfNames.SUBPROGRAM_FLAGS.numbers();
    private static final int ACCESS_BITS = 3;

    /** DWARF's number for each of LLVM's: none, private, protected and public. */
    private static final int[] ACCESSIBILITY = {0, 3, 2, 1};

    private Fields() {}

    static int tagOf(MetadataNode node, int fallback) {
        int tag = (int) DwarfNames.TAGS.numberOf(node.field("tag"));
        return tag == 0 ? fallback : tag;
    }

    /** @param flag its name without {@code DIFlag} */
    static boolean has(MetadataNode node, String flag) {
        return (DwarfNames.FLAGS.numberOf(node.field("flags")) & Objects.requireNonNull(FLAGS.get("DIFlag" + flag)))
                != 0;
    }

    /** @param flag its name without {@code DISPFlag} */
    static boolean subprogramHas(MetadataNode node, String flag) {
        long bit = Objects.requireNonNull(SUBPROGRAM_FLAGS.get("DISPFlag" + flag));
        return (DwarfNames.SUBPROGRAM_FLAGS.numberOf(node.field("spFlags")) & bit) != 0;
    }

    static boolean isTrue(MetadataNode node, String field) {
        return node.field(field) instanceof Metadata.Literal literal
                && literal.spelling().equals("true");
    }

    /** A subprogram that belongs to a unit is a definition, however old the form in which it says so. */
    static boolean isDefinition(MetadataNode subprogram) {
        return subprogramHas(subprogram, "Definition") || subprogram.nodeField("unit") != null;
    }

    static int accessibility(MetadataNode node) {
        return ACCESSIBILITY[(int) DwarfNames.FLAGS.numberOf(node.field("flags")) & ACCESS_BITS];
    }

    /** The nodes in a list that a field names. */
    static List<MetadataNode> list(MetadataNode node, String field) {
        MetadataNode list = node.nodeField(field);
        List<MetadataNode> nodes = new ArrayList<>();
        for (Metadata item : list == null || !list.isTuple() ? List.<Metadata>of() : list.operands()) {
            if (item instanceof MetadataNode listed) {
                nodes.add(listed);
            }
        }
        return nodes;
    }

    /** A number as it is written, or a constant's bits; null for anything else. */
    static @Nullable BigInteger number(Metadata field, boolean signed) {
        if (field instanceof Metadata.Literal literal) {
            char first = literal.spelling().charAt(0);
            boolean isNumber = (first == '-' || Character.isDigit(first))
                    && !literal.spelling().contains("|");
            return isNumber ? new BigInteger(literal.spelling()) : null;
        }
        Value value = field instanceof Metadata.Wrapped wrapped ? wrapped.value() : null;
        if (value instanceof ConstantInt integer) {
            return signed && integer.width() > 1 ? integer.bigSigned() : integer.bigUnsigned();
        }
        return value instanceof ConstantFloat real && real.highBits() == 0 ? BigInteger.valueOf(real.lowBits()) : null;
    }

    /** Whether a type is a signed integer, under any typedefs and qualifiers. */
    static boolean isSigned(@Nullable MetadataNode type) {
        MetadataNode at = type;
        for (int links = 0; at != null && links < Long.SIZE && !at.kind().equals("DIBasicType"); links++) {
            at = at.nodeField("baseType");
        }
        return at != null
                && at.field("encoding") instanceof Metadata.Literal name
                && name.spelling().startsWith("DW_ATE_signed");
    }
}
