package dev.irmill.x86.assembler;

import dev.irmill.codegen.assembly.Limits;
import dev.irmill.codegen.assembly.ModuleAssembler;
import dev.irmill.codegen.object.Assembled;

/** Assembles a text on its own. */
final class Assembly {
    private Assembly() {}

    static Assembled of(String text, Limits limits) {
        ModuleAssembler assembler = new ModuleAssembler(new X86InstructionSet(), limits, warning -> {});
        assembler.assembleModuleLevel(text);
        return assembler.finish(name -> false);
    }

    /** The contents of {@code .text}. */
    static byte[] bytesOf(String text) {
        return of(text, Limits.standard(() -> {})).pieces().get(0).bytes();
    }
}
