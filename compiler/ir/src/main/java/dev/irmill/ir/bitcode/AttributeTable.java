package dev.irmill.ir.bitcode;

import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.IntType;
import dev.irmill.ir.schema.AttributeArguments;
import dev.irmill.ir.schema.AttributeKind;
import dev.irmill.ir.schema.ByteRanges;
import dev.irmill.ir.schema.TypeRules;
import dev.irmill.ir.upgrade.AttributeUpgrades;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The module's attributes: groups, each for one place, and the lists of groups that functions and calls name. */
final class AttributeTable {
    private static final int LIST = 2;
    private static final int GROUP = 3;

    // The forms of one attribute in a group.
    private static final int PLAIN = 0;
    private static final int NUMBER = 1;
    private static final int KEY = 3;
    private static final int KEY_AND_VALUE = 4;
    private static final int WITH_TYPE = 6;
    private static final int RANGE = 7;
    private static final int RANGE_LIST = 8;

    private static final long LOW_HALF = 0xFFFF_FFFFL;
    private static final long FUNCTION_PLACE = LOW_HALF;

    private static final int MEMORY_VERSION_SHIFT = 56;

    /** The place is 0 for the result, and counts the parameters from 1. */
    private record Group(long place, AttributeSet set) {}

    private final TypeTable types;
    private final Map<Long, Group> groups = new HashMap<>();

    /** A list is spread out by parameter only when a function or a call, which has that many, asks for it. */
    private final List<List<Group>> lists = new ArrayList<>();

    private final IdentityHashMap<List<Group>, Attributes> spread = new IdentityHashMap<>();

    AttributeTable(TypeTable types) {
        this.types = types;
    }

    /** The attributes of a list's number, which counts from 1, for something with this many parameters. */
    Attributes get(long number, int parameterCount) {
        if (number == 0) {
            return Attributes.EMPTY;
        }
        List<Group> list = lists.get(Fields.index(number - 1, lists.size(), "attribute list"));
        return spread.computeIfAbsent(list, unused -> spread(list, parameterCount));
    }

    private static Attributes spread(List<Group> list, int parameterCount) {
        AttributeSet function = AttributeSet.EMPTY;
        List<AttributeSet> values = new ArrayList<>(Collections.nCopies(parameterCount + 1, AttributeSet.EMPTY));
        for (Group group : list) {
            if (group.place() == FUNCTION_PLACE) {
                function = group.set();
            } else {
                values.set(Fields.index(group.place(), values.size(), "parameter of an attribute"), group.set());
            }
        }
        return new Attributes(function, values.get(0), values.subList(1, values.size()));
    }

    void readLists(Cursor cursor) {
        Fields fields = cursor.fields;
        cursor.enter();
        while (cursor.nextRecord()) {
            if (fields.code != LIST) {
                throw fields.unknown("an attribute list");
            }
            List<Group> list = new ArrayList<>();
            while (fields.hasMore()) {
                Group group = groups.get(fields.take());
                if (group == null) {
                    throw Bits.malformed("an attribute list names a group that does not exist");
                }
                list.add(group);
            }
            lists.add(list);
        }
    }

    void readGroups(Cursor cursor) {
        Fields fields = cursor.fields;
        cursor.enter();
        while (cursor.nextRecord()) {
            if (fields.code != GROUP) {
                throw fields.unknown("an attribute group");
            }
            long id = fields.take();
            long place = fields.take();
            List<Attribute> attributes = new ArrayList<>();
            while (fields.hasMore()) {
                attributes.add(takeAttribute(fields));
            }
            boolean function = place == FUNCTION_PLACE;
            AttributeSet set =
                    function ? AttributeUpgrades.ofFunction(attributes) : AttributeUpgrades.ofValue(attributes);
            groups.put(id, new Group(place, set));
        }
    }

    private Attribute takeAttribute(Fields fields) {
        int form = Fields.index(fields.take(), RANGE_LIST + 1, "form of attribute");
        if (form == KEY || form == KEY_AND_VALUE) {
            return Attribute.string(takeTerminated(fields), form == KEY ? "" : takeTerminated(fields));
        }
        long code = fields.take();
        AttributeKind kind = AttributeKind.ofCode(code);
        if (kind == null) {
            throw CompileException.unsupported("the bitcode has attribute " + code + ", which is newer than LLVM 22");
        }
        if (form != formOf(kind) && !(form == PLAIN && kind == AttributeKind.UWTABLE)) {
            throw Bits.malformed("the attribute " + kind.keyword() + " has the wrong sort of argument");
        }
        return switch (form) {
            case NUMBER -> kind.with(spell(kind, fields.take()));
            case WITH_TYPE -> kind.with(types.take(fields));
            case RANGE -> {
                IntType type = types.rules().integer(fields.take());
                yield kind.with(type + " " + takeRange(fields, type));
            }
            case RANGE_LIST -> kind.with(takeByteRanges(fields));
            default -> kind.with("");
        };
    }

    private static int formOf(AttributeKind kind) {
        return switch (kind.form()) {
            case PLAIN -> PLAIN;
            case TYPE -> WITH_TYPE;
            case SPECIAL ->
                kind == AttributeKind.RANGE ? RANGE : kind == AttributeKind.INITIALIZES ? RANGE_LIST : NUMBER;
        };
    }

    private static String takeTerminated(Fields fields) {
        StringBuilder text = new StringBuilder();
        for (long next = fields.take(); next != 0; next = fields.take()) {
            text.append((char) (next & 0xFF));
        }
        return text.toString();
    }

    private static String spell(AttributeKind kind, long number) {
        long high = number >>> Integer.SIZE;
        long low = number & LOW_HALF;
        return switch (kind) {
            case ALIGN, ALIGNSTACK -> Long.toString(TypeRules.alignment(number));
            case ALLOCKIND -> {
                int all = (1 << AttributeArguments.ALLOCATION_KINDS.size()) - 1;
                yield AttributeArguments.allocationKinds(Fields.index(number - 1, all, "set of allocation kinds") + 1);
            }
            case ALLOCSIZE -> low == LOW_HALF ? Long.toString(high) : high + "," + low;
            case VSCALE_RANGE -> high + "," + low;
            case UWTABLE -> number == 1 ? "sync" : "";
            case CAPTURES -> AttributeArguments.captures((int) number & 0xF, (int) number >>> 4 & 0xF);
            case NOFPCLASS -> AttributeArguments.floatClasses(Fields.index(number - 1, 0x3FF, "set of classes") + 1);
            case MEMORY -> AttributeArguments.memory(number >>> MEMORY_VERSION_SHIFT == 0 ? withErrno(number) : number);
            default -> {
                if (number == 0) {
                    throw Bits.malformed(kind.keyword() + " needs at least one byte");
                }
                yield Long.toUnsignedString(number);
            }
        };
    }

    /** Before LLVM 21, the third location was all other memory, errno included. */
    private static long withErrno(long bits) {
        long other = AttributeArguments.access(bits, 2);
        return (bits & 0x3F) | other << (2 * AttributeArguments.MEMORY_LOCATIONS.indexOf(""));
    }

    /** Takes the two bounds of a range. */
    static List<ConstantInt> takeBounds(Fields fields, IntType type) {
        if (type.width() <= Long.SIZE) {
            return List.of(type.constant(fields.takeSigned()), type.constant(fields.takeSigned()));
        }
        long words = fields.take();
        return List.of(
                type.constant(fields.takeWide(words & LOW_HALF)),
                type.constant(fields.takeWide(words >>> Integer.SIZE)));
    }

    private static String takeRange(Fields fields, IntType type) {
        List<ConstantInt> bounds = takeBounds(fields, type);
        if (bounds.get(0) == bounds.get(1) && !bounds.get(0).isZero()) {
            throw Bits.malformed("a range's bounds are equal");
        }
        return bounds.get(0).bigSigned() + ", " + bounds.get(1).bigSigned();
    }

    private static String takeByteRanges(Fields fields) {
        int count = Fields.index(fields.take() - 1, fields.left(), "count of ranges") + 1;
        if (fields.take() != Long.SIZE) {
            throw Bits.malformed("the ranges of 'initializes' must be of type i64");
        }
        ByteRanges ranges = new ByteRanges();
        for (int i = 0; i < count; i++) {
            ranges.add(fields.takeSigned(), fields.takeSigned());
        }
        return ranges.toString();
    }
}
