package dev.irmill.ir.bitcode;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantBytes;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.schema.ReadLimits;
import dev.irmill.ir.schema.TypeRules;
import dev.irmill.ir.upgrade.ExpressionUpgrades;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads blocks of constants. A compound one can name a later one, so those are made when their block has ended. */
final class ConstantReader {
    private static final int SET_TYPE = 1;
    private static final int NULL = 2;
    private static final int UNDEF = 3;
    private static final int INTEGER = 4;
    private static final int WIDE_INTEGER = 5;
    private static final int FLOAT = 6;
    private static final int AGGREGATE = 7;
    private static final int STRING = 8;
    private static final int TERMINATED_STRING = 9;
    private static final int BINARY = 10;
    private static final int CAST = 11;
    private static final int PLAIN_GEP = 12;
    private static final int SELECT = 13;
    private static final int EXTRACT_ELEMENT = 14;
    private static final int INSERT_ELEMENT = 15;
    private static final int SHUFFLE = 16;
    private static final int COMPARE = 17;
    private static final int RESIZING_SHUFFLE = 19;
    private static final int INBOUNDS_GEP = 20;
    private static final int BLOCK_ADDRESS = 21;
    private static final int DATA = 22;
    private static final int GEP_WITH_MARKED_INDEX = 24;
    private static final int UNARY = 25;
    private static final int POISON = 26;
    private static final int DSO_LOCAL_EQUIVALENT = 27;
    private static final int UNTYPED_ASM = 28;
    private static final int NO_CFI = 29;
    private static final int ASM = 30;
    private static final int GEP_WITH_RANGE = 31;
    private static final int GEP = 32;
    private static final int PTRAUTH = 33;
    private static final int LONGER_PTRAUTH = 34;

    /** The most constants that one constant's text may hold. Sharing lets a small file describe a far longer one. */
    private static final long LONGEST_SPELLING = 1L << 28;

    private record Pending(Type type, Fields fields) {}

    private record Extent(int depth, long spelling) {}

    private static final Extent LEAF = new Extent(0, 1);

    private final TypeTable types;
    private final ValueTable values;
    private final ExpressionUpgrades expressions;
    private final ReadLimits limits;
    private final Map<Long, Pending> pending = new HashMap<>();
    private final IdentityHashMap<Constant, Extent> extents = new IdentityHashMap<>();
    private int depth;

    ConstantReader(TypeTable types, ValueTable values, ExpressionUpgrades expressions, ReadLimits limits) {
        this.types = types;
        this.values = values;
        this.expressions = expressions;
        this.limits = limits;
    }

    void read(Cursor cursor) {
        Fields fields = cursor.fields;
        Type type = types.rules().integer(Integer.SIZE);
        int first = values.size();
        cursor.enter();
        cursor.readAsBytes(STRING, TERMINATED_STRING);
        while (cursor.nextRecord()) {
            if (fields.code == SET_TYPE) {
                type = types.take(fields);
                if (!TypeRules.isStorable(type) && type.kind() != Type.Kind.TOKEN) {
                    throw Bits.malformed("there are no constants of type " + type);
                }
                continue;
            }
            Value value = readSimple(type, fields);
            if (value == null) {
                pending.put((long) values.size(), new Pending(type, fields.copy()));
            }
            values.add(value == null ? null : ofType(type, value));
        }
        for (int id = first; id < values.size(); id++) {
            if (values.peek(id) == null) {
                make(id);
            }
        }
    }

    private static <T extends Value> T ofType(Type type, T value) {
        if (value.type() != type) {
            throw Bits.malformed("a constant of type " + value.type() + " stands for one of type " + type);
        }
        return value;
    }

    /** Returns null for a constant that names others. */
    private @Nullable Value readSimple(Type type, Fields fields) {
        return switch (fields.code) {
            case NULL -> type.zero();
            case UNDEF -> type.undef();
            case POISON -> type.poison();
            case INTEGER -> Constants.splat(type, integer(type.scalar()).constant(fields.takeSigned()));
            case WIDE_INTEGER -> Constants.splat(type, integer(type.scalar()).constant(fields.takeWide(fields.left())));
            case FLOAT -> Constants.splat(type, takeFloat(type.scalar(), fields));
            case STRING, TERMINATED_STRING -> readString(type, fields);
            case DATA -> readData(type, fields);
            case ASM, UNTYPED_ASM -> readAsm(type, fields);
            default -> null;
        };
    }

    private static IntType integer(Type type) {
        if (type instanceof IntType integer) {
            return integer;
        }
        throw Bits.malformed("an integer cannot be of type " + type);
    }

    private static Constant takeFloat(Type type, Fields fields) {
        if (!(type instanceof FloatType floating)) {
            throw Bits.malformed("a floating-point number cannot be of type " + type);
        }
        long first = fields.take();
        long second = floating.scalarBits() > Long.SIZE ? fields.take() : 0;
        if (floating.format() == FloatFormat.X86_FP80) {
            return floating.fromBits(first << Short.SIZE | (second & 0xFFFF), first >>> (Long.SIZE - Short.SIZE));
        }
        return floating.fromBits(first, second);
    }

    private static Constant readString(Type type, Fields fields) {
        byte[] bytes = fields.code == STRING ? fields.blob : Arrays.copyOf(fields.blob, fields.blob.length + 1);
        return Constants.bytes(type.types(), bytes);
    }

    private static void checkCount(Type type, int count) {
        if ((!type.isAggregate() && !type.isVector())
                || type.elementCount() != count
                || (type.isVector() && type.isScalable())) {
            throw Bits.malformed(count + " elements do not make a constant of type " + type);
        }
    }

    private static Constant readData(Type type, Fields fields) {
        checkCount(type, fields.left());
        List<Constant> elements = new ArrayList<>(fields.left());
        while (fields.hasMore()) {
            Type element = type.elementAt(elements.size());
            elements.add(
                    element.isFloat()
                            ? takeFloat(element, fields)
                            : integer(element).constant(fields.take()));
        }
        checkCount(type, elements.size());
        return Constants.aggregate(type, elements);
    }

    private Value readAsm(Type type, Fields fields) {
        if (fields.code == ASM) {
            types.takeFunction(fields);
        }
        long bits = fields.take();
        Set<InlineAsm.Option> options = EnumSet.allOf(InlineAsm.Option.class);
        options.removeIf(option -> (bits >>> option.ordinal() & 1) == 0);
        String text = fields.takeString(fields.take());
        return new InlineAsm(type.types().ptr(), text, fields.takeString(fields.take()), options);
    }

    private void make(long id) {
        Pending entry = pending.remove(id);
        if (entry == null) {
            throw Bits.malformed("a constant contains itself");
        }
        depth++;
        if (depth > limits.nesting()) {
            throw limits.tooDeep("a constant");
        }
        Constant constant = ofType(entry.type(), readCompound(entry.type(), entry.fields()));
        depth--;
        measure(constant);
        values.set((int) id, constant);
    }

    private void measure(Constant constant) {
        int deepest = 0;
        long spelling = 1;
        for (Constant operand : constant.operands()) {
            Extent extent = operand instanceof ConstantBytes bytes
                    ? new Extent(0, bytes.bytes().length / Integer.BYTES)
                    : extents.getOrDefault(operand, LEAF);
            deepest = Math.max(deepest, extent.depth());
            spelling += extent.spelling();
        }
        if (deepest >= limits.nesting()) {
            throw limits.tooDeep("a constant");
        }
        if (spelling > LONGEST_SPELLING) {
            throw CompileException.limit("a constant has more parts than the limit of " + LONGEST_SPELLING);
        }
        extents.put(constant, new Extent(deepest + 1, spelling));
    }

    private Constant take(Fields fields) {
        long id = fields.take();
        if (values.peek(id) == null) {
            make(id);
        }
        return values.constant(id);
    }

    /** Takes a constant whose type is written before it. */
    private Constant takeTyped(Fields fields) {
        types.take(fields);
        return take(fields);
    }

    private List<Constant> takeRest(Fields fields) {
        List<Constant> constants = new ArrayList<>(fields.left());
        while (fields.hasMore()) {
            constants.add(take(fields));
        }
        return constants;
    }

    private Constant readCompound(Type type, Fields fields) {
        return switch (fields.code) {
            case AGGREGATE -> readAggregate(type, fields);
            case PLAIN_GEP, INBOUNDS_GEP, GEP_WITH_MARKED_INDEX, GEP_WITH_RANGE, GEP -> readGep(fields);
            case BINARY -> {
                Opcode opcode = Operators.takeBinary(fields, type);
                List<Constant> operands = List.of(take(fields), take(fields));
                yield expressions.expression(
                        opcode, type, Operators.flags(opcode, fields.takeOrZero()), null, operands);
            }
            case COMPARE -> {
                List<Constant> operands = List.of(takeTyped(fields), take(fields));
                Predicate predicate = Operators.takePredicate(fields);
                yield expressions.expression(
                        predicate.isFloat() ? Opcode.FCMP : Opcode.ICMP, type, 0, predicate, operands);
            }
            case CAST -> plain(fields.takeFrom(Operators.CASTS, "cast"), type, List.of(takeTyped(fields)));
            case UNARY -> plain(fields.takeFrom(List.of(Opcode.FNEG), "unary operator"), type, takeRest(fields));
            case SELECT -> plain(Opcode.SELECT, type, takeRest(fields));
            case EXTRACT_ELEMENT -> plain(Opcode.EXTRACT_ELEMENT, type, List.of(takeTyped(fields), takeTyped(fields)));
            case INSERT_ELEMENT ->
                plain(Opcode.INSERT_ELEMENT, type, List.of(take(fields), take(fields), takeTyped(fields)));
            case SHUFFLE -> plain(Opcode.SHUFFLE_VECTOR, type, takeRest(fields));
            case RESIZING_SHUFFLE ->
                plain(Opcode.SHUFFLE_VECTOR, type, List.of(takeTyped(fields), take(fields), take(fields)));
            case PTRAUTH, LONGER_PTRAUTH -> plain(Opcode.PTRAUTH, type, takeRest(fields));
            case BLOCK_ADDRESS -> values.blockAddress(takeSymbol(fields), fields.take());
            case NO_CFI -> Constants.expression(Opcode.NO_CFI, type, 0, List.of(takeSymbol(fields)));
            case DSO_LOCAL_EQUIVALENT ->
                Constants.expression(Opcode.DSO_LOCAL_EQUIVALENT, type, 0, List.of(takeSymbol(fields)));
            default -> throw fields.unknown("a constant");
        };
    }

    private Constant plain(Opcode opcode, Type type, List<Constant> operands) {
        return expressions.expression(opcode, type, 0, null, operands);
    }

    private Symbol takeSymbol(Fields fields) {
        if (takeTyped(fields) instanceof Symbol symbol) {
            return symbol;
        }
        throw Bits.malformed("a constant needs a global, and names something else");
    }

    private Constant readAggregate(Type type, Fields fields) {
        checkCount(type, fields.left());
        List<Constant> elements = takeRest(fields);
        for (int i = 0; i < elements.size(); i++) {
            ofType(type.elementAt(i), elements.get(i));
        }
        return Constants.aggregate(type, elements);
    }

    private Constant readGep(Fields fields) {
        Type source = types.take(fields);
        if (source.isVoid()) {
            throw Bits.malformed("a getelementptr steps over void");
        }
        int flags = switch (fields.code) {
            case PLAIN_GEP -> 0;
            case INBOUNDS_GEP -> Flags.INBOUNDS;
            case GEP_WITH_MARKED_INDEX -> Operators.flags(Opcode.GEP, fields.take() & 1);
            default -> Operators.flags(Opcode.GEP, fields.take());
        };
        ConstantExpr.InRange inRange = null;
        if (fields.code == GEP_WITH_RANGE) {
            List<ConstantInt> bounds =
                    AttributeTable.takeBounds(fields, types.rules().integer(fields.take()));
            inRange = new ConstantExpr.InRange(
                    bounds.get(0).signed(), bounds.get(1).signed());
        }
        List<Constant> operands = new ArrayList<>();
        do {
            operands.add(takeTyped(fields));
        } while (fields.hasMore());
        return expressions.gep(source, flags, operands, inRange, types.sawTypedPointer());
    }
}
