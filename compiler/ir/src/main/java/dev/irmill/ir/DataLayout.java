package dev.irmill.ir;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The sizes and alignments of a target's types, from its {@code target datalayout} string. All are in bytes unless a
 * name says bits. The size of a scalable type is that for a {@code vscale} of 1.
 */
public final class DataLayout {
    private record Alignment(long abi, long preferred) {}

    private record Pointer(int bits, Alignment alignment, int indexBits) {}

    private record StructLayout(long[] offsets, long size, long alignment) {}

    private final String text;
    private final TreeMap<Integer, Alignment> integers = new TreeMap<>();
    private final Map<Integer, Alignment> floats = new HashMap<>();
    private final Map<Long, Alignment> vectors = new HashMap<>();
    private final Map<Integer, Pointer> pointers = new HashMap<>();
    private final Set<Integer> nativeWidths = new HashSet<>();
    private final Set<Integer> nonIntegralSpaces = new HashSet<>();
    private final Map<StructType, StructLayout> structs = new ConcurrentHashMap<>();
    private final long[] narrowIntegerAlignments = new long[Long.SIZE + 1];
    private Pointer defaultPointer = new Pointer(Long.SIZE, new Alignment(8, 8), Long.SIZE);
    private Alignment aggregate = new Alignment(1, 8);
    private boolean bigEndian;
    private int allocaAddressSpace;
    private boolean allocaMayBeZero;
    private int programAddressSpace;
    private int globalsAddressSpace;

    private DataLayout(String text) {
        this.text = text;
        for (int bytes = 1; bytes <= 4; bytes *= 2) {
            integers.put(bytes * Byte.SIZE, new Alignment(bytes, bytes));
        }
        integers.put(Long.SIZE, new Alignment(4, 8));
        if (!text.isEmpty()) {
            for (String specification : text.split("-", -1)) {
                apply(specification);
            }
        }
        for (int width = 1; width <= Long.SIZE; width++) {
            narrowIntegerAlignments[width] = integerAlignment(width).abi();
        }
    }

    /** Reads a layout string. A malformed one is {@link FailureKind#INVALID_INPUT}. */
    public static DataLayout parse(String text) {
        return new DataLayout(text);
    }

    private void apply(String specification) {
        try {
            applyFields(specification.charAt(0), specification.substring(1).split(":", -1));
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            throw CompileException.invalid("malformed data layout specification '" + specification + "'");
        }
    }

    private void applyFields(char letter, String[] fields) {
        switch (letter) {
            case 'e', 'E' -> bigEndian = letter == 'E';
            case 'i' -> applyInteger(fields);
            case 'f' -> floats.put(number(fields[0]), alignment(fields, 1));
            case 'v' -> vectors.put((long) number(fields[0]), alignment(fields, 1));
            case 'a' -> aggregate = alignment(fields, 1);
            case 'p' -> applyPointer(fields);
            case 'P' -> programAddressSpace = number(fields[0]);
            case 'G' -> globalsAddressSpace = number(fields[0]);
            case 'A' -> {
                allocaMayBeZero = fields[0].endsWith("z");
                allocaAddressSpace = number(fields[0].substring(0, fields[0].length() - (allocaMayBeZero ? 1 : 0)));
            }
            case 'n' -> {
                boolean nonIntegral = fields[0].equals("i");
                for (int i = nonIntegral ? 1 : 0; i < fields.length; i++) {
                    (nonIntegral ? nonIntegralSpaces : nativeWidths).add(number(fields[i]));
                }
            }
            case 'm', 'S', 'F', 's' -> {} // mangling, stack and function alignment: the back ends know their own
            default -> throw new IllegalArgumentException("unknown letter");
        }
    }

    private void applyInteger(String[] fields) {
        int width = number(fields[0]);
        Alignment alignment = alignment(fields, 1);
        if (width == Byte.SIZE && alignment.abi() != 1) {
            throw new IllegalArgumentException("i8 is the unit of addresses");
        }
        integers.put(width, alignment);
    }

    private void applyPointer(String[] fields) {
        String digits = fields[0].replaceAll("^[a-z]+|\\(.*\\)$", "");
        int space = digits.isEmpty() ? 0 : number(digits);
        int bits = number(fields[1]);
        int indexBits = fields.length > 4 ? number(fields[4]) : bits;
        if (indexBits == 0 || indexBits > bits) {
            throw new IllegalArgumentException("index width");
        }
        Pointer pointer = new Pointer(bits, alignment(fields, 2), indexBits);
        if (Character.isLetter((fields[0] + "0").charAt(0))) {
            nonIntegralSpaces.add(space);
        }
        if (space == 0) {
            defaultPointer = pointer;
        } else {
            pointers.put(space, pointer);
        }
    }

    private static Alignment alignment(String[] fields, int first) {
        long abi = Math.max(1, number(fields[first]) / Byte.SIZE);
        long preferred = fields.length > first + 1 ? Math.max(1, number(fields[first + 1]) / Byte.SIZE) : abi;
        if (Long.bitCount(abi) != 1 || Long.bitCount(preferred) != 1) {
            throw new IllegalArgumentException("not a power of two");
        }
        return new Alignment(abi, preferred);
    }

    private static int number(String digits) {
        int value = Integer.parseInt(digits);
        if (value < 0 || value >= 1 << 24) {
            throw new IllegalArgumentException("out of range");
        }
        return value;
    }

    /** The string that this layout was read from; empty for the default layout. */
    public String text() {
        return text;
    }

    public boolean isBigEndian() {
        return bigEndian;
    }

    public int allocaAddressSpace() {
        return allocaAddressSpace;
    }

    /** Whether allocas in this address space are never at address 0: so under {@code A5}, not under {@code A5z}. */
    public boolean allocasAreNonZero(int addressSpace) {
        return addressSpace == allocaAddressSpace ? !allocaMayBeZero : addressSpace == 0;
    }

    public int programAddressSpace() {
        return programAddressSpace;
    }

    public int globalsAddressSpace() {
        return globalsAddressSpace;
    }

    /** Whether the processor has registers of this width. */
    public boolean isNativeWidth(int bits) {
        return nativeWidths.contains(bits);
    }

    /** Whether pointers of this type, or vector type, have no stable integer value. */
    public boolean isNonIntegral(Type pointer) {
        return !nonIntegralSpaces.isEmpty() && nonIntegralSpaces.contains(spaceOf(pointer));
    }

    public int pointerBits(int addressSpace) {
        return pointer(addressSpace).bits();
    }

    /** The integer, or vector of integers, that holds a pointer of this type. */
    public Type intPtrType(Type pointer) {
        return pointer.withScalar(pointer.types().integer(pointerBits(spaceOf(pointer))));
    }

    /** The scalar integer in which a GEP on this type computes its offset. */
    public IntType indexType(Type pointer) {
        return pointer.types().integer(indexBits(pointer));
    }

    public int indexBits(Type pointer) {
        return pointer(spaceOf(pointer)).indexBits();
    }

    private static int spaceOf(Type pointer) {
        return ((PointerType) pointer.scalar()).addressSpace();
    }

    private Pointer pointer(int addressSpace) {
        return addressSpace == 0 ? defaultPointer : pointers.getOrDefault(addressSpace, defaultPointer);
    }

    /** The bits of a value: 1 for {@code i1}, 80 for {@code x86_fp80}, 4 for {@code <4 x i1>}. */
    public long sizeInBits(Type type) {
        return switch (type.kind()) {
            case INT, FLOAT -> type.scalarBits();
            case POINTER -> pointerBits(spaceOf(type));
            case VECTOR -> type.elementCount() * sizeInBits(type.scalar());
            case X86_AMX -> 8192;
            case TARGET -> defaultPointer.bits();
            default -> storeSize(type) * Byte.SIZE;
        };
    }

    /** The bytes that a store of this type may write. */
    public long storeSize(Type type) {
        return switch (type.kind()) {
            case ARRAY -> type.elementCount() * allocSize(type.elementAt(0));
            case STRUCT -> layoutOf((StructType) type).size();
            case VOID, LABEL, METADATA, TOKEN, FUNCTION -> throw new IllegalArgumentException(type + " has no size");
            default -> (sizeInBits(type) + Byte.SIZE - 1) / Byte.SIZE;
        };
    }

    /** The distance between the elements of an array of this type. */
    public long allocSize(Type type) {
        return type instanceof ArrayType ? storeSize(type) : alignUp(storeSize(type), abiAlignment(type));
    }

    public long abiAlignment(Type type) {
        if (type instanceof IntType integer && integer.width() <= Long.SIZE) {
            return narrowIntegerAlignments[integer.width()];
        }
        if (type instanceof PointerType pointer) {
            return pointer(pointer.addressSpace()).alignment().abi();
        }
        if (type instanceof StructType struct) {
            return struct.isPacked()
                    ? 1
                    : Math.max(aggregate.abi(), layoutOf(struct).alignment());
        }
        return type instanceof ArrayType array
                ? abiAlignment(array.element())
                : scalarAlignment(type).abi();
    }

    public long preferredAlignment(Type type) {
        if (type instanceof StructType struct) {
            return Math.max(aggregate.preferred(), layoutOf(struct).alignment());
        }
        return type instanceof ArrayType array
                ? preferredAlignment(array.element())
                : scalarAlignment(type).preferred();
    }

    /** The offset of a struct's field, or of an array's or vector's element. */
    public long offsetOf(Type container, long index) {
        if (container instanceof StructType struct) {
            return layoutOf(struct).offsets()[Math.toIntExact(index)];
        }
        return index * elementStride(container);
    }

    /** The distance between the elements of an array or the lanes of a vector. */
    public long elementStride(Type sequence) {
        Type element = sequence.elementAt(0);
        return sequence.isVector() ? storeSize(element) : allocSize(element);
    }

    /** The last field that starts at or before this offset. */
    public int fieldAt(StructType struct, long offset) {
        long[] offsets = layoutOf(struct).offsets();
        int low = 0;
        int high = offsets.length - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (offsets[middle] <= offset) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** Rounds up to a multiple of a power of two. */
    public static long alignUp(long size, long alignment) {
        return (size + alignment - 1) & -alignment;
    }

    /** The alignment of an address that lies at this offset from one so aligned. */
    public static long alignmentAt(long alignment, long offset) {
        return Long.lowestOneBit(alignment | offset);
    }

    private Alignment scalarAlignment(Type type) {
        Alignment given = switch (type.kind()) {
            case INT -> integerAlignment(type.scalarBits());
            case POINTER -> pointer(spaceOf(type)).alignment();
            case FLOAT -> floats.get(type.scalarBits());
            case VECTOR -> vectors.get(sizeInBits(type));
            default -> defaultPointer.alignment();
        };
        if (given != null) {
            return given;
        }
        long natural = Long.highestOneBit(Math.max(1, storeSize(type)) * 2 - 1);
        return new Alignment(natural, natural);
    }

    private Alignment integerAlignment(int width) {
        Map.Entry<Integer, Alignment> wideEnough = integers.ceilingEntry(width);
        return (wideEnough != null ? wideEnough : integers.lastEntry()).getValue();
    }

    private StructLayout layoutOf(StructType struct) {
        StructLayout known = structs.get(struct);
        if (known != null) {
            return known;
        }
        long[] offsets = new long[struct.fields().size()];
        long size = 0;
        long alignment = 1;
        for (int i = 0; i < offsets.length; i++) {
            long fieldAlignment = struct.isPacked() ? 1 : abiAlignment(struct.field(i));
            offsets[i] = alignUp(size, fieldAlignment);
            size = offsets[i] + allocSize(struct.field(i));
            alignment = Math.max(alignment, fieldAlignment);
        }
        StructLayout layout = new StructLayout(offsets, alignUp(size, alignment), alignment);
        structs.put(struct, layout);
        return layout;
    }
}
