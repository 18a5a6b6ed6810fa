package dev.irmill.x86.inline;

import dev.irmill.codegen.object.Address;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.x86.isa.Registers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the codes of constraints mean on x86-64. */
final class Codes {
    /** The registers that the allocator may give out, by their numbers in their bank. */
    static final long GENERAL = 0xffff & ~(1 << Registers.RSP);

    private static final long VECTORS = 0x7fff;
    private static final long MASKS = 0xfe;

    /** Those whose second byte has a name. */
    static final long WITH_HIGH_BYTE = 0xf;

    private static final long FIRST_EIGHT = 0xff;
    private static final long FIRST_SIXTEEN = 0xffff;
    private static final long ALL_VECTORS = 0xffff_ffffL;
    private static final int XMM_BITS = 128;

    private final Types types;
    private final DataLayout layout;
    private final Subtarget subtarget;

    Codes(IrModule module, Subtarget subtarget) {
        types = module.types();
        layout = module.layout();
        this.subtarget = subtarget;
    }

    /**
     * Null if the code cannot take the operand.
     *
     * @param type null if only its address is known
     * @param input null for an output, or if it is passed by its address
     */
    @Nullable
    Option optionFor(String code, Constraint constraint, @Nullable Type type, @Nullable Value input) {
        if (Constraint.numberIn(code) >= 0) {
            return constraint.role() == Constraint.Role.INPUT ? new Option.Tied(Constraint.numberIn(code)) : null;
        }
        if ("moV".contains(code)) {
            return new Option.InMemory();
        }
        if (code.equals("p")) {
            return input != null && (input.type().isPointer() || input.type().isInt()) ? new Option.AsAddress() : null;
        }
        Option immediate = input instanceof Constant constant ? immediate(code, constant) : null;
        return immediate != null || type == null ? immediate : inRegister(code, type, constraint.role());
    }

    /** The registers of a bank that the allocator gives out; none for a bank that it does not know. */
    static long allocatedOf(Place.Bank bank) {
        return switch (bank) {
            case GENERAL -> GENERAL;
            case VECTOR -> VECTORS;
            case MASK -> MASKS;
            default -> 0;
        };
    }

    /** The codes that one stands for. */
    static List<String> spelledOut(String code) {
        return switch (code) {
            case "g" -> List.of("i", "r", "m");
            case "X" -> List.of("X", "r", "x", "f", "m");
            default -> List.of(code);
        };
    }

    private @Nullable Option immediate(String code, Constant constant) {
        if (constant instanceof ConstantFloat number && "EFX".contains(code) && bitsOf(number.type()) <= Long.SIZE) {
            return new Option.Immediate(types.i64().constant(number.lowBits()));
        }
        Address address = constant.type().isInt() || constant.type().isPointer() ? Address.of(constant, layout) : null;
        if (address == null || address.minus() != null) {
            return null;
        }
        if (address.base() != null) {
            return List.of("i", "s", "e", "X", "^Ws").contains(code) ? new Option.Immediate(constant) : null;
        }
        long unsigned = constant instanceof ConstantInt number && bitsOf(number.type()) < Long.SIZE
                ? number.unsigned()
                : address.offset();
        long signed = constant.type().isInt(1) ? unsigned : address.offset();
        boolean fits = switch (code) {
            case "i", "n", "X" -> true;
            case "I" -> unsigned >>> 5 == 0;
            case "J" -> unsigned >>> 6 == 0;
            case "K" -> signed == (byte) signed;
            case "L" -> unsigned == 0xff || unsigned == 0xffff || unsigned == 0xffff_ffffL;
            case "M" -> unsigned >>> 2 == 0;
            case "N" -> unsigned >>> Byte.SIZE == 0;
            case "O" -> unsigned >>> 7 == 0;
            case "e" -> signed == (int) signed;
            case "Z" -> unsigned >>> Integer.SIZE == 0;
            default -> false;
        };
        return fits ? new Option.Immediate(types.i64().constant("LNZ".contains(code) ? unsigned : signed)) : null;
    }

    private @Nullable Option inRegister(String code, Type type, Constraint.Role role) {
        return switch (code) {
            case "r", "q", "l", "^jr", "^jR" -> general(type, GENERAL, false);
            case "Q" -> general(type, WITH_HIGH_BYTE, false);
            case "R" -> general(type, GENERAL & FIRST_EIGHT, false);
            case "a", "b", "c", "d" -> inRegister("{" + code + "x}", type, role);
            case "S" -> general(type, 1 << Registers.RSI, false);
            case "D" -> general(type, 1 << Registers.RDI, false);
            case "A" -> general(type, 1 << Registers.RAX, true);
            case "x", "^Yi", "^Yt", "^Y2" -> inBank(Place.Bank.VECTOR, FIRST_SIXTEEN, type);
            case "v" -> inBank(Place.Bank.VECTOR, subtarget.has(Feature.AVX512VL) ? ALL_VECTORS : FIRST_SIXTEEN, type);
            case "^Yz", "^Y0" -> inBank(Place.Bank.VECTOR, 1, type);
            case "k", "^Yk" -> inBank(Place.Bank.MASK, MASKS, type);
            case "y", "^Ym" -> inBank(Place.Bank.MMX, FIRST_EIGHT, type);
            case "f" -> inBank(Place.Bank.X87, FIRST_EIGHT, type);
            case "t" -> inBank(Place.Bank.X87, 1, type);
            case "u" -> inBank(Place.Bank.X87, 2, type);
            default -> {
                Place named = Place.of(code);
                boolean possible = named != null && (named.bank() != Place.Bank.FLAG || role == Constraint.Role.OUTPUT);
                yield named != null && possible ? inBank(named.bank(), 1L << named.number(), type) : null;
            }
        };
    }

    private @Nullable Option general(Type type, long allowed, boolean pairs) {
        long bits = bitsOf(type);
        if (bits > Long.SIZE) {
            return pairs && bits <= 2 * Long.SIZE
                    ? new Option.InRegister(Place.Bank.GENERAL, allowed, types.i64(), true)
                    : null;
        }
        Type held = type == types.ptr() ? type : integer(bits, Byte.SIZE);
        return new Option.InRegister(Place.Bank.GENERAL, allowed, held, false);
    }

    private @Nullable Option inBank(Place.Bank bank, long allowed, Type type) {
        if (bank == Place.Bank.GENERAL) {
            return general(type, allowed, false);
        }
        long bits = bitsOf(type);
        Type held = switch (bank) {
            case VECTOR -> bits <= subtarget.vectorBits() && !isExtended(type) ? vector(type, bits) : null;
            case MASK -> bits <= subtarget.maskLanes() ? mask(type, bits, allowed) : null;
            case MMX -> bits <= Long.SIZE ? types.i64() : null;
            case X87 -> type == types.f32() || type == types.f64() || isExtended(type) ? type : null;
            default -> type.isInt() ? types.i32() : null;
        };
        return held == null ? null : new Option.InRegister(bank, allowed, held, false);
    }

    private static boolean isExtended(Type type) {
        return type instanceof FloatType floating && floating.format() == FloatFormat.X86_FP80;
    }

    private Type vector(Type type, long bits) {
        if (bits <= Long.SIZE) {
            return bits <= Float.SIZE ? types.f32() : types.f64();
        }
        int whole = integer(bits, XMM_BITS).scalarBits();
        return type.isFloat() && whole == XMM_BITS ? type : types.vector(types.i64(), whole / Long.SIZE);
    }

    /** What is in {@code k0} gets there through memory, as an integer. */
    private Type mask(Type type, long bits, long allowed) {
        Type whole = integer(bits, Short.SIZE);
        if ((allowed & MASKS) == 0) {
            return whole;
        }
        boolean isMask = type.isVector() && type.scalar().isInt(1) && bits > 1 && Long.bitCount(bits) == 1;
        return isMask ? type : types.vector(types.i1(), whole.scalarBits());
    }

    private Type integer(long bits, int least) {
        return types.integer(Integer.highestOneBit(2 * Math.max(least, (int) bits) - 1));
    }

    /** The bits that a register needs for a type; too many for any if it has no size. */
    long bitsOf(Type type) {
        if (!type.isSized() || type.isScalable()) {
            return Integer.MAX_VALUE;
        }
        return type.isAggregate() ? Math.max(1, Byte.SIZE * layout.allocSize(type)) : layout.sizeInBits(type);
    }
}
