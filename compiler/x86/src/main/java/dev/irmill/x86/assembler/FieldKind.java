package dev.irmill.x86.assembler;

import dev.irmill.codegen.assembly.Fixup;
import dev.irmill.codegen.object.Relocation;
import org.jspecify.annotations.Nullable;

/** The fields of x86-64 instructions and data, and the relocations that fill them in. */
record FieldKind(int size, Role role) implements Fixup.Kind {
    private static final String TABLE = "_GLOBAL_OFFSET_TABLE_";

    enum Role {
        DATA,
        /** An immediate or a displacement that the processor extends to 64 bits. */
        SIGNED,
        RELATIVE,
        /** A branch to a symbol itself, which may go through the linkage table. */
        BRANCH,
        /** Relative, in an instruction that the linker can rewrite not to need the global offset table. */
        RELAXABLE,
        RELAXABLE_WITH_REX
    }

    @Override
    public boolean isRelative() {
        return role != Role.DATA && role != Role.SIGNED;
    }

    @Override
    public boolean isSigned() {
        return role != Role.DATA;
    }

    @Override
    public @Nullable Relocation relocation(String symbol, String variant, boolean relative) {
        if (variant.isEmpty()) {
            return plain(symbol, relative);
        }
        Relocation found = switch (variant) {
            case "PLT" -> Relocation.PLT32;
            case "GOTPCREL" -> throughTable();
            case "GOTPCREL_NORELAX" -> Relocation.GOTPCREL;
            case "GOTTPOFF" -> Relocation.GOTTPOFF;
            case "TLSGD" -> Relocation.TLSGD;
            case "TLSLD" -> Relocation.TLSLD;
            case "TLSDESC" -> Relocation.GOTPC32_TLSDESC;
            case "TLSCALL" -> Relocation.TLSDESC_CALL;
            default -> relative ? null : offset(variant);
        };
        return found != null && found.size() == size ? found : null;
    }

    private Relocation plain(String symbol, boolean relative) {
        if (relative && symbol.equals(TABLE) && size >= Integer.BYTES) {
            return size == Long.BYTES ? Relocation.GOTPC64 : Relocation.GOTPC32;
        }
        if (size == Integer.BYTES && role == Role.BRANCH) {
            return Relocation.PLT32;
        }
        boolean extended = size == Integer.BYTES && role == Role.SIGNED && !relative;
        return extended ? Relocation.ABS32S : Relocation.forData(size, relative);
    }

    private Relocation throughTable() {
        return switch (role) {
            case RELAXABLE -> Relocation.GOTPCRELX;
            case RELAXABLE_WITH_REX -> Relocation.REX_GOTPCRELX;
            default -> size == Long.BYTES ? Relocation.GOTPCREL64 : Relocation.GOTPCREL;
        };
    }

    private @Nullable Relocation offset(String variant) {
        boolean wide = size == Long.BYTES;
        return switch (variant) {
            case "TPOFF" -> wide ? Relocation.TPOFF64 : Relocation.TPOFF32;
            case "DTPOFF" -> wide ? Relocation.DTPOFF64 : Relocation.DTPOFF32;
            case "GOT" -> wide ? Relocation.GOT64 : Relocation.GOT32;
            case "SIZE" -> wide ? Relocation.SIZE64 : Relocation.SIZE32;
            case "GOTOFF" -> Relocation.GOTOFF64;
            case "GOTPLT" -> Relocation.GOTPLT64;
            case "PLTOFF" -> Relocation.PLTOFF64;
            default -> null;
        };
    }
}
