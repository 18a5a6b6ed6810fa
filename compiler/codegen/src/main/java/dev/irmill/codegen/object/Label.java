package dev.irmill.codegen.object;

import dev.irmill.ir.CompileException;
import org.jspecify.annotations.Nullable;

/** A name for an address: a symbol of the object file, or a temporary one that only the assembler sees. */
final class Label {
    static final String TEMPORARY_PREFIX = Assembled.TEMPORARY_PREFIX;

    final String name;
    int binding = Elf.STB_LOCAL;
    int type = Elf.STT_NOTYPE;
    int visibility = Elf.STV_DEFAULT;
    boolean temporary;

    // What the ELF assembler has learned.
    @Nullable
    Section section;

    long value;
    long size;
    boolean common;
    boolean absolute;
    boolean listed;
    int index;

    /** For a name that assembly has set to a symbol of another file: that symbol, to which the value is added. */
    @Nullable
    Label standsFor;

    /** The same symbol under the versioned name that the file lists in its place. */
    @Nullable
    Label replacedBy;

    Label(String name) {
        this.name = name;
    }

    static Label temporary(String name) {
        Label label = new Label(name);
        label.temporary = true;
        return label;
    }

    /** The entry 0 of the symbol table, for a relocation that has only an addend. */
    static Label none() {
        Label label = new Label("");
        label.listed = true;
        return label;
    }

    boolean isDefined() {
        return section != null || absolute || common;
    }

    /** The name as the assembler reads it. */
    String spelling() {
        return spell(name);
    }

    /** Quotes a name unless it is an identifier. */
    static String spell(String name) {
        boolean plain = !name.isEmpty() && !name.equals(".");
        for (int i = 0; plain && i < name.length(); i++) {
            char c = name.charAt(i);
            boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.';
            plain = letter || (i > 0 && ((c >= '0' && c <= '9') || c == '$'));
        }
        if (plain) {
            return name;
        }
        if (name.indexOf('\n') >= 0) {
            throw CompileException.unsupported("assembly text cannot hold a name with a line break");
        }
        return '"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
