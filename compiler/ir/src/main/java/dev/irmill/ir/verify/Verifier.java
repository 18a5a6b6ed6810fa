package dev.irmill.ir.verify;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import org.jspecify.annotations.Nullable;

/** Verifies modules and functions. A failure is a {@link CompileException} of kind {@code invalid-input}. */
public final class Verifier {
    /** Finds a global, or one of its instructions, in the text that it was read from. */
    @FunctionalInterface
    public interface Locator {
        Locator NONE = (global, instruction) -> null;

        CompileException.@Nullable Position locate(Global global, @Nullable Instruction instruction);
    }

    private final Locator locator;
    private final GlobalRules globals;
    private final BodyRules bodies;

    private Verifier(IrModule module, Locator locator) {
        ConstantRules constants = new ConstantRules(module);
        AttributeRules attributes = new AttributeRules(module.layout());
        this.locator = locator;
        this.globals = new GlobalRules(constants, attributes);
        this.bodies = new BodyRules(module.layout(), constants, attributes);
    }

    public static void verify(IrModule module) {
        verify(module, Locator.NONE, Job.UNLIMITED);
    }

    public static void verify(IrModule module, Locator locator, Job job) {
        Verifier verifier = new Verifier(module, locator);
        for (Global global : module.globals()) {
            if (global instanceof Function && !global.isDeclaration()) {
                job.poll();
            }
            verifier.check(global);
        }
        MetadataRules.checkNamed(module);
    }

    /** Verifies one function. It reads other globals' declarations, and no other body. */
    public static void verify(Function function) {
        new Verifier(function.module(), Locator.NONE).check(function);
    }

    private void check(Global global) {
        try {
            globals.check(global);
            if (global instanceof Function function && !function.isDeclaration()) {
                bodies.check(function);
            }
        } catch (CompileException broken) {
            Instruction instruction = bodies.current();
            CompileException.Position position = locator.locate(global, instruction);
            String place = global instanceof Function ? "function " + global : global.toString();
            if (position == null && instruction != null) {
                place = instruction + " of " + instruction.block() + " in " + place;
            }
            throw new CompileException(broken.kind(), broken.getMessage() + " (in " + place + ")", position, null);
        }
    }
}
