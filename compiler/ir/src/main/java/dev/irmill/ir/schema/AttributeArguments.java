package dev.irmill.ir.schema;

import dev.irmill.ir.MemoryEffects;
import java.util.List;
import java.util.StringJoiner;

/** Spells the arguments that bitcode holds as sets of bits. Text goes through the same bits, so each has one form. */
public final class AttributeArguments {
    /** The kinds of memory, two bits each from the lowest. The one with no name is all other memory. */
    public static final List<String> MEMORY_LOCATIONS =
            List.of("argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1");

    public static final List<String> MEMORY_ACCESSES = List.of("none", "read", "write", "readwrite");

    /** Multiplying an access by this gives it to every location. */
    public static final int EVERY_LOCATION = 0b01_01_01_01_01_01;

    /** One bit each, from the lowest. */
    public static final List<String> ALLOCATION_KINDS =
            List.of("alloc", "realloc", "free", "uninitialized", "zeroed", "aligned");

    /** A name for some bits. In a list, a name stands before those for parts of its bits. */
    public record Mask(String name, int bits) {}

    public static final List<Mask> CAPTURE_COMPONENTS = List.of(
            new Mask("address", 0b0011),
            new Mask("address_is_null", 0b0001),
            new Mask("provenance", 0b1100),
            new Mask("read_provenance", 0b0100));

    public static final List<Mask> FLOAT_CLASSES = List.of(
            new Mask("all", 0x3FF),
            new Mask("nan", 0x003),
            new Mask("snan", 0x001),
            new Mask("qnan", 0x002),
            new Mask("inf", 0x204),
            new Mask("ninf", 0x004),
            new Mask("pinf", 0x200),
            new Mask("zero", 0x060),
            new Mask("nzero", 0x020),
            new Mask("pzero", 0x040),
            new Mask("sub", 0x090),
            new Mask("nsub", 0x010),
            new Mask("psub", 0x080),
            new Mask("norm", 0x108),
            new Mask("nnorm", 0x008),
            new Mask("pnorm", 0x100));

    private AttributeArguments() {}

    public static String memory(long bits) {
        int other = access(bits, MEMORY_LOCATIONS.indexOf(""));
        StringJoiner parts = new StringJoiner(", ");
        if (other != 0) {
            parts.add(MEMORY_ACCESSES.get(other));
        }
        for (int location = 0; location < MEMORY_LOCATIONS.size(); location++) {
            if (access(bits, location) != other) {
                parts.add(MEMORY_LOCATIONS.get(location) + ": " + MEMORY_ACCESSES.get(access(bits, location)));
            }
        }
        return parts.setEmptyValue("none").toString();
    }

    /** What these bits allow at one of {@link #MEMORY_LOCATIONS}. */
    public static int access(long bits, int location) {
        return (int) (bits >>> (2 * location)) & MemoryEffects.READ_WRITE;
    }

    /** From the components that may be captured through the result, and those that may be in any other way. */
    public static String captures(int result, int other) {
        StringJoiner parts = new StringJoiner(", ");
        if (other != 0 || result == other) {
            parts.add(spell(CAPTURE_COMPONENTS, other, ", "));
        }
        if (result != other) {
            parts.add("ret: " + spell(CAPTURE_COMPONENTS, result, ", "));
        }
        return parts.toString();
    }

    public static String floatClasses(int bits) {
        return spell(FLOAT_CLASSES, bits, " ");
    }

    public static String allocationKinds(long bits) {
        StringJoiner parts = new StringJoiner(",", "\"", "\"");
        for (int i = 0; i < ALLOCATION_KINDS.size(); i++) {
            if ((bits >>> i & 1) != 0) {
                parts.add(ALLOCATION_KINDS.get(i));
            }
        }
        return parts.toString();
    }

    /** The bits of this name, or -1. */
    public static int bitsOf(List<Mask> masks, String name) {
        for (Mask mask : masks) {
            if (mask.name().equals(name)) {
                return mask.bits();
            }
        }
        return -1;
    }

    private static String spell(List<Mask> masks, int bits, String separator) {
        StringJoiner parts = new StringJoiner(separator).setEmptyValue("none");
        int left = bits;
        for (Mask mask : masks) {
            if ((left & mask.bits()) == mask.bits()) {
                parts.add(mask.name());
                left &= ~mask.bits();
            }
        }
        return parts.toString();
    }
}
