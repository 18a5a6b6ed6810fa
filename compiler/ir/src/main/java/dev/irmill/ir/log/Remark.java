package dev.irmill.ir.log;

import dev.irmill.ir.Instruction;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Names;
import org.jspecify.annotations.Nullable;

/**
 * A pass's own word on something that it did or declined to do.
 *
 * @param name a stable identifier in LLVM's style, such as {@code TooCostly}
 * @param file the source file from the debug location; empty, with line and column 0, if there is none
 */
public record Remark(Kind kind, String name, String message, String file, int line, int column) {
    /** LLVM's three sorts of remark. */
    public enum Kind {
        PASSED,
        MISSED,
        ANALYSIS
    }

    /** A remark about an instruction, or about the whole function. */
    public static Remark at(@Nullable Instruction instruction, Kind kind, String name, String message) {
        MetadataNode location = instruction == null ? null : instruction.location();
        if (location == null) {
            return new Remark(kind, name, message, "", 0, 0);
        }
        MetadataNode scope = location.nodeField("scope");
        MetadataNode file = scope == null ? null : scope.nodeField("file");
        String path = file == null ? "" : Names.display(file.textField("filename"));
        int line = (int) location.numberField("line");
        return new Remark(kind, name, message, path, line, (int) location.numberField("column"));
    }
}
