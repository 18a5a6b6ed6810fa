package dev.irmill.codegen.object;

import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.ConstantBytes;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantFloat;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import java.math.BigInteger;
import java.util.Objects;

/** Turns a constant into the contents of memory, for a little-endian target. Undefined bytes become zeros. */
public final class Initializer {
    private final DataLayout layout;
    private final DataSink sink;

    private Initializer(DataLayout layout, DataSink sink) {
        this.layout = layout;
        this.sink = sink;
    }

    /** Gives the sink exactly as many bytes as the constant's type allocates. */
    public static void write(Constant constant, DataLayout layout, DataSink sink) {
        new Initializer(layout, sink).writePadded(constant, layout.allocSize(constant.type()));
    }

    /** Whether zeros will do for all of it. */
    public static boolean isBlank(Constant constant) {
        if (constant instanceof ConstantAggregate) {
            for (Constant element : constant.operands()) {
                if (!isBlank(element)) {
                    return false;
                }
            }
            return true;
        }
        return constant.isZero() || constant.isUndefOrPoison();
    }

    /** Whether it names a symbol or a block. With {@code absoluteOnly}, distances between two do not count. */
    static boolean hasAddress(Constant constant, DataLayout layout, boolean absoluteOnly) {
        if (constant instanceof Symbol || constant instanceof BlockAddress) {
            return true;
        }
        if (absoluteOnly && constant instanceof ConstantExpr) {
            Address address = Address.of(constant, layout);
            if (address != null && address.minus() != null) {
                return false;
            }
        }
        for (Constant operand : constant.operands()) {
            if (hasAddress(operand, layout, absoluteOnly)) {
                return true;
            }
        }
        return false;
    }

    private void writePadded(Constant constant, long room) {
        long written = constant.isZero() || constant.isUndefOrPoison() ? 0 : writeValue(constant);
        if (room > written) {
            sink.zeros(room - written);
        }
    }

    /** Returns the number of bytes written. */
    private long writeValue(Constant constant) {
        Type type = constant.type();
        if (constant instanceof ConstantBytes text) {
            sink.bytes(text.bytes());
            return text.bytes().length;
        }
        long size = layout.storeSize(type);
        if (constant instanceof ConstantInt number && isFieldSize(size)) {
            sink.integer(number.unsigned(), (int) size);
        } else if (constant instanceof ConstantFloat number && isFieldSize(size)) {
            sink.integer(number.lowBits(), (int) size);
        } else if (type.isAggregate() || (type.isVector() && hasAddress(constant, layout, false))) {
            writeElements(constant, size);
        } else if (constant instanceof ConstantExpr && !hasAddress(constant, layout, false)) {
            writeBits(bitsOf(constant), size);
        } else if (constant instanceof ConstantExpr || type.isPointer()) {
            return writeAddress(constant, size);
        } else {
            writeBits(bitsOf(constant), size);
        }
        return size;
    }

    private void writeElements(Constant constant, long size) {
        Type type = constant.type();
        long count = type.elementCount();
        for (long i = 0; i < count; i++) {
            Constant element = constant.element(i);
            if (element == null) {
                throw cannotRepresent(constant);
            }
            long end = i + 1 < count ? layout.offsetOf(type, i + 1) : size;
            writePadded(element, end - layout.offsetOf(type, i));
        }
    }

    private long writeAddress(Constant constant, long size) {
        Address address = Address.of(constant, layout);
        int field = (int) Math.min(size, Long.BYTES);
        if (address == null || !isFieldSize(field)) {
            throw cannotRepresent(constant);
        }
        if (address.base() == null) {
            sink.integer(address.offset(), field);
        } else {
            sink.address(address, field);
        }
        return field;
    }

    private void writeBits(BigInteger bits, long size) {
        byte[] bigEndian = bits.toByteArray();
        byte[] bytes = new byte[Math.toIntExact(size)];
        for (int i = 0; i < Math.min(bytes.length, bigEndian.length); i++) {
            bytes[i] = bigEndian[bigEndian.length - 1 - i];
        }
        sink.bytes(bytes);
    }

    /** The bits of a number, or of a vector of numbers, whose lanes have no gaps between them. */
    private BigInteger bitsOf(Constant constant) {
        if (constant.isZero() || constant.isUndefOrPoison()) {
            return BigInteger.ZERO;
        }
        if (constant instanceof ConstantInt number) {
            return number.bigUnsigned();
        }
        if (constant instanceof ConstantFloat number) {
            return unsigned(number.highBits()).shiftLeft(Long.SIZE).or(unsigned(number.lowBits()));
        }
        if (constant instanceof ConstantExpr expression) {
            return bitsOfExpression(expression);
        }
        int laneBits = (int) layout.sizeInBits(constant.type().scalar());
        BigInteger bits = BigInteger.ZERO;
        for (long i = constant.type().elementCount() - 1; i >= 0; i--) {
            bits = bits.shiftLeft(laneBits).or(bitsOf(Objects.requireNonNull(constant.element(i))));
        }
        return bits;
    }

    private BigInteger bitsOfExpression(ConstantExpr expression) {
        if (expression.opcode() == Opcode.BITCAST) {
            return bitsOf(expression.operand(0));
        }
        if (expression.type().isVector()) {
            throw cannotRepresent(expression);
        }
        BigInteger first = bitsOf(expression.operand(0));
        BigInteger bits = switch (expression.opcode()) {
            case TRUNC, PTRTOINT, PTRTOADDR, INTTOPTR -> first;
            case ADD -> first.add(bitsOf(expression.operand(1)));
            case SUB -> first.subtract(bitsOf(expression.operand(1)));
            case MUL -> first.multiply(bitsOf(expression.operand(1)));
            case XOR -> first.xor(bitsOf(expression.operand(1)));
            default -> {
                Address address = Address.of(expression, layout);
                if (address == null) {
                    throw cannotRepresent(expression);
                }
                yield BigInteger.valueOf(address.offset());
            }
        };
        return bits.mod(BigInteger.ONE.shiftLeft((int) layout.sizeInBits(expression.type())));
    }

    private static BigInteger unsigned(long value) {
        return new BigInteger(Long.toUnsignedString(value));
    }

    private static boolean isFieldSize(long size) {
        return size <= Long.BYTES && Long.bitCount(size) == 1;
    }

    private static CompileException cannotRepresent(Constant constant) {
        String what = constant instanceof ConstantExpr expression
                ? expression.opcode().keyword()
                : constant.type().toString();
        return CompileException.unsupported("an initializer with '" + what + "'", null, "no relocation can express it");
    }
}
