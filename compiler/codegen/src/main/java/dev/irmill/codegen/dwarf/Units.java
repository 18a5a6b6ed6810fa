package dev.irmill.codegen.dwarf;

import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The compile units of a module that ask for debug information. They are written as one, with the first one's name.
 *
 * @param version 4 if the module asks for that or less, and else 5
 */
public record Units(List<MetadataNode> all, int version) {
    private static final int OLDEST = 4;
    private static final int NEWEST = 5;

    public static Units of(IrModule module) {
        Set<MetadataNode> units = new LinkedHashSet<>(module.namedMetadata().getOrDefault("llvm.dbg.cu", List.of()));
        for (Function function : module.definitions()) {
            MetadataNode subprogram = Scopes.subprogramOf(function);
            if (subprogram != null) {
                units.add(subprogram.nodeField("unit"));
            }
        }
        units.removeIf(unit -> !isWanted(unit));
        String asked = units.isEmpty() ? null : module.flag("Dwarf Version");
        return new Units(List.copyOf(units), asked != null && asked.matches("[1-4]") ? OLDEST : NEWEST);
    }

    static boolean isWanted(MetadataNode unit) {
        return !unit.field("emissionKind").equals(new Metadata.Literal("NoDebug"));
    }

    public boolean isVersion5() {
        return version == NEWEST;
    }

    /** The folder in which the source was compiled. */
    public String directory() {
        return fileField("directory");
    }

    public String fileName() {
        return fileField("filename");
    }

    private String fileField(String name) {
        MetadataNode file = all.isEmpty() ? null : all.get(0).nodeField("file");
        return file == null ? "" : file.textField(name);
    }
}
