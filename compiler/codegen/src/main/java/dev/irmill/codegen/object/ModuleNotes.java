package dev.irmill.codegen.object;

import dev.irmill.ir.IrModule;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Names;
import java.util.ArrayList;
import java.util.List;

/** Writes the sections through which a module as a whole speaks to the linker and the loader. */
final class ModuleNotes {
    private static final byte[] OWNER = {'G', 'N', 'U', 0};
    private static final int NT_GNU_PROPERTY_TYPE_0 = 5;
    private static final long X86_FEATURE_1_AND = 0xc000_0002L;
    private static final int INDIRECT_BRANCH_TRACKING = 1;
    private static final int SHADOW_STACK = 2;
    private static final int PROPERTY_BYTES = 16;

    private final IrModule module;
    private final Sections sections;
    private final Assembler out;

    ModuleNotes(IrModule module, Sections sections, Assembler out) {
        this.module = module;
        this.sections = sections;
        this.out = out;
    }

    void write() {
        writeProtection();
        writeStrings("llvm.dependent-libraries", ".deplibs", Elf.SHT_LLVM_DEPENDENT_LIBRARIES);
        stringsOf("llvm.ident").forEach(out::identify);
        writeStrings("llvm.commandline", ".GCC.command.line", Elf.SHT_PROGBITS);
        out.section(sections.unloaded(".note.GNU-stack"));
    }

    /** The linker keeps a feature only if every object claims it, and the loader then turns it on. */
    private void writeProtection() {
        int features = (module.isFlagOn("cf-protection-branch") ? INDIRECT_BRANCH_TRACKING : 0)
                | (module.isFlagOn("cf-protection-return") ? SHADOW_STACK : 0);
        if (features == 0) {
            return;
        }
        out.section(sections.get(Sections.Kind.NOTE, ".gnu.property", null));
        out.align(Long.BYTES);
        out.integer(OWNER.length, Integer.BYTES);
        out.integer(PROPERTY_BYTES, Integer.BYTES);
        out.integer(NT_GNU_PROPERTY_TYPE_0, Integer.BYTES);
        out.bytes(OWNER);
        out.integer(X86_FEATURE_1_AND, Integer.BYTES);
        out.integer(Integer.BYTES, Integer.BYTES);
        out.integer(features, Integer.BYTES);
        out.align(Long.BYTES);
    }

    private void writeStrings(String metadata, String section, int type) {
        for (String text : stringsOf(metadata)) {
            out.section(sections.strings(section, type));
            out.bytes(Names.bytes(text + '\0'));
        }
    }

    private List<String> stringsOf(String metadata) {
        List<String> strings = new ArrayList<>();
        for (MetadataNode node : module.namedMetadata().getOrDefault(metadata, List.of())) {
            String text = node.textAt(0);
            if (text != null) {
                strings.add(text);
            }
        }
        return strings;
    }
}
