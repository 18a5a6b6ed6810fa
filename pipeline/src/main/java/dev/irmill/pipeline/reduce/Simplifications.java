package dev.irmill.pipeline.reduce;

import dev.irmill.ir.IrModule;
import java.util.List;
import java.util.function.Function;

/** The table of simplifications. */
public final class Simplifications {
    /** For valid IR, which stays valid. Those that remove the most for a trial come first. */
    public static final List<Simplification> OF_IR = List.of(
            editing("debug information", MetadataEdits::debugInformation),
            editing("aliases", GlobalEdits::aliases),
            editing("initializers", GlobalEdits::initializers),
            editing("function bodies", GlobalEdits::bodies),
            editing("unused globals", GlobalEdits::unused),
            new UnusedTypes(),
            editing("named metadata", MetadataEdits::named),
            editing("blocks", BlockEdits::exits),
            editing("branches", module -> BlockEdits.branches(module, true)),
            editing("branches", module -> BlockEdits.branches(module, false)),
            editing("cases", BlockEdits::cases),
            editing("instructions", InstructionEdits::removals),
            editing("blocks", BlockEdits::merges),
            editing("instructions", InstructionEdits::bypasses),
            editing("instructions", SignatureEdits::resultsAsArguments),
            editing("operands", InstructionEdits::operands),
            editing("arguments", SignatureEdits::unusedArguments),
            editing("metadata", MetadataEdits::attachments),
            editing("attributes", PropertyEdits::attributes),
            editing("flags", PropertyEdits::flags),
            editing("linkage", PropertyEdits::ofGlobals),
            editing("settings", PropertyEdits::ofModule));

    /** For a text whose fault is that it cannot be read. */
    public static final List<Simplification> OF_LINES = List.of(new LineRemovals(true), new LineRemovals(false));

    private Simplifications() {}

    private static Simplification editing(String name, Function<IrModule, List<Runnable>> edits) {
        return new ModuleEdits(name, edits);
    }
}
