package dev.irmill.ir.fold;

import dev.irmill.ir.Alias;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantBytes;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Poison;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Reads constants as memory: a load of any type, at any offset, in either byte order. */
public final class ConstantMemory {
    /** Bounds the search through aliases, which may form a cycle in a module that is not yet verified. */
    private static final int MOST_ALIASES = 8;

    private static final int LONGEST_SCALAR_BYTES = 4096;

    private ConstantMemory() {}

    /** What a load through this pointer gives, if it points into a constant with a definitive initializer. */
    public static @Nullable Constant loadThrough(Constant pointer, Type type, DataLayout layout) {
        Constant at = pointer;
        long offset = 0;
        for (int step = 0; step < MOST_ALIASES; step++) {
            Address address = Address.of(at, layout);
            int spare = Math.max(0, Long.SIZE - layout.indexBits(at.type()));
            offset = ((offset + address.offset()) << spare) >> spare;
            if (address.base() instanceof ConstantExpr cast && cast.opcode() == Opcode.ADDRSPACECAST) {
                at = cast.operand(0);
                continue;
            }
            if (!(address.base() instanceof Symbol symbol) || !symbol.isBound()) {
                return null;
            }
            if (symbol.global() instanceof GlobalVariable variable && variable.isConstant()) {
                Constant initializer = variable.definitiveInitializer();
                return initializer == null ? null : load(initializer, offset, type, layout);
            }
            if (!(symbol.global() instanceof Alias alias) || alias.isIfunc() || alias.isInterposable()) {
                return null;
            }
            at = alias.target();
        }
        return null;
    }

    /**
     * What a load at this byte offset of an initializer gives. Padding reads as zero. A load that lies wholly outside
     * gives poison; one that lies partly outside, or takes a part of an address, gives null.
     */
    public static @Nullable Constant load(Constant initializer, long offset, Type type, DataLayout layout) {
        if (initializer.type() == type && offset == 0) {
            return ConstantFolder.finish(initializer, layout);
        }
        if (type.kind() == Type.Kind.TARGET || type.kind() == Type.Kind.X86_AMX) {
            return null;
        }
        if (type.isScalable() || initializer.type().isScalable()) {
            return uniform(initializer, type);
        }
        long size = layout.storeSize(type);
        long available = layout.allocSize(initializer.type());
        if (size == 0) {
            return type.zero();
        }
        if (offset >= available || offset <= -size) {
            return type.poison();
        }
        return offset < 0 || size > available - offset ? null : within(initializer, offset, type, size, layout);
    }

    private static @Nullable Constant uniform(Constant source, Type type) {
        if (source.isUndefOrPoison()) {
            return source instanceof Poison ? type.poison() : type.undef();
        }
        return source.isZero() ? type.zero() : null;
    }

    private static @Nullable Constant within(Constant whole, long start, Type type, long size, DataLayout layout) {
        Constant source = ConstantFolder.finish(whole, layout);
        long offset = start;
        while (source.type() != type || offset != 0) {
            Constant filled = offset + size <= layout.storeSize(source.type()) ? uniform(source, type) : null;
            if (filled != null) {
                return filled;
            }
            long index = elementAt(source.type(), offset, layout);
            Constant element = index < 0 ? null : source.element(index);
            long inner = element == null ? 0 : offset - layout.offsetOf(source.type(), index);
            if (element == null || inner + size > layout.storeSize(element.type())) {
                return assemble(source, offset, type, size, layout);
            }
            source = ConstantFolder.finish(element, layout);
            offset = inner;
        }
        return source;
    }

    /** The element that holds this offset or is followed by padding there; -1 if elements have no addresses. */
    private static long elementAt(Type type, long offset, DataLayout layout) {
        if (type.elementCount() == 0 || isBitVector(type)) {
            return -1;
        }
        if (type instanceof StructType struct) {
            return layout.fieldAt(struct, offset);
        }
        long stride = layout.elementStride(type);
        return stride == 0 ? -1 : Math.min(offset / stride, type.elementCount() - 1);
    }

    private static boolean isBitVector(Type type) {
        return type.isVector() && type.scalarBits() % Byte.SIZE != 0;
    }

    /** A load that no single element answers. */
    private static @Nullable Constant assemble(Constant source, long offset, Type type, long size, DataLayout layout) {
        if (isBitVector(type)) {
            Type packed = type.types().integer((int) Math.min(layout.sizeInBits(type), 1 << 20));
            Constant bits = size > LONGEST_SCALAR_BYTES ? null : assemble(source, offset, packed, size, layout);
            return bits == null ? null : ConstantFolder.cast(Opcode.BITCAST, bits, type, 0, layout);
        }
        if (type.isAggregate() || type.isVector()) {
            return AggregateFolds.generate(type, i -> {
                Type part = type.elementAt(i);
                long partSize = layout.storeSize(part);
                return partSize == 0
                        ? part.zero()
                        : within(source, offset + layout.offsetOf(type, i), part, partSize, layout);
            });
        }
        Type pointer = type.isPointer() ? type : source.type();
        if (pointer.isPointer() && layout.isNonIntegral(pointer)) {
            return null;
        }
        if (offset == 0 && source.type().isPointer() && type == layout.intPtrType(source.type())) {
            return ConstantFolder.cast(Opcode.PTRTOINT, source, type, 0, layout);
        }
        if (type.isPointer()) {
            Constant number =
                    source.type().isPointer() ? null : within(source, offset, layout.intPtrType(type), size, layout);
            return number == null ? null : ConstantFolder.cast(Opcode.INTTOPTR, number, type, 0, layout);
        }
        return size > LONGEST_SCALAR_BYTES ? null : number(source, offset, type, (int) size, layout);
    }

    private static @Nullable Constant number(Constant source, long offset, Type type, int size, DataLayout layout) {
        byte[] bytes = new byte[size];
        if (!read(source, offset, bytes, layout)) {
            return null;
        }
        if (size <= Long.BYTES) {
            long bits = 0;
            for (int i = 0; i < size; i++) {
                bits = (bits << Byte.SIZE) | Byte.toUnsignedLong(bytes[layout.isBigEndian() ? i : size - 1 - i]);
            }
            return ConstantBits.to(type, bits);
        }
        byte[] highFirst = new byte[size];
        for (int i = 0; i < size; i++) {
            highFirst[i] = bytes[layout.isBigEndian() ? i : size - 1 - i];
        }
        return ConstantBits.to(type, new BigInteger(1, highFirst));
    }

    /**
     * Copies a constant's bytes from this offset on into an array of zeros, as far as both reach. Undef and padding
     * stay zero. A negative offset starts further into the array.
     *
     * @return false if one of the bytes belongs to an address, or to an integer that does not fill its bytes
     */
    public static boolean read(Constant written, long offset, byte[] into, DataLayout layout) {
        Constant source = ConstantFolder.finish(written, layout);
        Type type = source.type();
        long from = Math.max(0, offset);
        long to = Math.min(layout.storeSize(type), offset + into.length);
        if (from >= to || source.isZero() || source.isUndefOrPoison()) {
            return true;
        }
        if (source instanceof ConstantBytes text) {
            System.arraycopy(text.bytes(), (int) from, into, (int) (from - offset), (int) (to - from));
            return true;
        }
        long first = elementAt(type, from, layout);
        if (first < 0) {
            return readNumber(source, offset, (int) from, (int) to, into, layout);
        }
        for (long i = first; i < type.elementCount() && layout.offsetOf(type, i) < to; i++) {
            Constant element = source.element(i);
            if (element == null || !read(element, offset - layout.offsetOf(type, i), into, layout)) {
                return false;
            }
        }
        return true;
    }

    private static boolean readNumber(Constant source, long offset, int from, int to, byte[] into, DataLayout layout) {
        int width = source.type().scalarBits();
        boolean narrow = ConstantBits.isNarrowNumber(source);
        BigInteger wide = narrow ? BigInteger.ZERO : ConstantBits.of(source);
        if (wide == null || width % Byte.SIZE != 0) {
            return false;
        }
        for (int i = from; i < to; i++) {
            int shift = layout.isBigEndian() ? width - Byte.SIZE * (i + 1) : Byte.SIZE * i;
            into[(int) (i - offset)] = narrow
                    ? (byte) (ConstantBits.narrow(source) >>> shift)
                    : wide.shiftRight(shift).byteValue();
        }
        return true;
    }
}
