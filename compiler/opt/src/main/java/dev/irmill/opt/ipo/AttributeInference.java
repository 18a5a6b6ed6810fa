package dev.irmill.opt.ipo;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Function;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.MemoryEffects;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.Dominators;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.memory.Captures;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;

/**
 * The {@code function-attrs} pass: writes down what a function does not do, so that its callers can keep values in
 * registers across calls to it, drop unused ones, and forget their landing pads.
 */
public final class AttributeInference {
    private static final Attribute NO_CAPTURE = Attribute.of(Attr.CAPTURES, "none");

    private final Function function;
    private final boolean[] writtenThrough;
    private MemoryEffects effects = MemoryEffects.NONE;
    private boolean mayUnwind;
    private boolean mayStop;
    private boolean returns;

    private AttributeInference(Function function) {
        this.function = function;
        this.writtenThrough = new boolean[function.arguments().size()];
    }

    public static boolean run(Function function, PassContext context) {
        if (!function.hasExactDefinition()) {
            return false;
        }
        AttributeInference pass = new AttributeInference(function);
        Dominators dominators = context.dominators();
        for (Block block : dominators.reversePostOrder()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!at.opcode().isPure()) {
                    pass.note(at);
                }
            }
            for (int slot = 0; slot < block.successorCount(); slot++) {
                pass.mayStop |= dominators.orderIndex(block.successor(slot)) <= dominators.orderIndex(block);
            }
        }
        Attributes before = function.attributes();
        function.setAttributes(pass.withParameterFacts(before.withFunction(pass.functionFacts(context)), context));
        return !function.attributes().equals(before);
    }

    private void note(Instruction instruction) {
        mayStop |= !Effects.alwaysContinues(instruction);
        switch (instruction.opcode()) {
            case RET -> returns = true;
            case RESUME, CLEANUP_RET, CATCH_SWITCH -> mayUnwind = true;
            case LOAD, STORE -> {
                access(
                        instruction.pointer(),
                        instruction.opcode() == Opcode.LOAD ? MemoryEffects.READ : MemoryEffects.WRITE);
                effects = instruction.isSimpleAccess() ? effects : MemoryEffects.ANY;
            }
            case CALL, INVOKE, CALL_BR -> noteCall(instruction);
            default -> effects = Effects.mayWrite(instruction) ? MemoryEffects.ANY : effects;
        }
    }

    private void noteCall(Instruction call) {
        // An exception that no clause of the landing pad matches goes on past an invoke too.
        mayUnwind |= Effects.mayUnwind(call);
        MemoryEffects called = Effects.ofCall(call);
        // What is "other" memory to the callee may be this function's argument memory.
        effects = effects.union(new MemoryEffects(called.other(), called.inaccessible(), called.other()));
        for (int i = 0; i < call.argumentCount(); i++) {
            if (call.operand(i).type().scalar().isPointer()) {
                access(call.operand(i), AliasAnalysis.accessThrough(call, i, called));
            }
        }
    }

    private void access(Value pointer, int how) {
        Value object = Captures.objectOf(pointer);
        GlobalVariable variable = object instanceof Symbol symbol ? symbol.asVariable() : null;
        if (object.is(Opcode.ALLOCA) || (variable != null && variable.isConstant())) {
            return;
        }
        if (object instanceof Argument argument) {
            writtenThrough[argument.index()] |= (how & MemoryEffects.WRITE) != 0;
        }
        effects = effects.union(new MemoryEffects(variable != null ? 0 : how, 0, object instanceof Argument ? 0 : how));
    }

    private AttributeSet functionFacts(PassContext context) {
        AttributeSet set = function.attributes().function();
        MemoryEffects narrowed = effects.intersect(set.memory());
        boolean promisesWritable =
                function.arguments().stream().anyMatch(argument -> isWritable(argument.attributes()));
        if (!narrowed.equals(set.memory()) && !promisesWritable) {
            set = set.with(narrowed.toAttribute());
            context.fired(Rewrite.MEMORY);
        }
        set = add(set, !mayUnwind, Attr.NOUNWIND, context);
        set = add(set, !mayStop && returns, Attr.WILLRETURN, context);
        return add(set, !returns, Attr.NORETURN, context);
    }

    private Attributes withParameterFacts(Attributes given, PassContext context) {
        Attributes attributes = given;
        for (Argument argument : function.arguments()) {
            AttributeSet set = argument.attributes();
            if (!argument.type().isPointer()) {
                continue;
            }
            if (context.get(Captures.ANALYSIS).isCaptured(argument)) {
                continue;
            }
            if (!set.has(Attr.CAPTURES)) {
                set = set.with(NO_CAPTURE);
                context.fired(Rewrite.CAPTURES);
            }
            boolean open = !set.has(Attr.READNONE) && !set.has(Attr.WRITEONLY) && !isWritable(set);
            set = add(set, open && !writtenThrough[argument.index()], Attr.READONLY, context);
            attributes = attributes.withParameter(argument.index(), set);
        }
        return attributes;
    }

    /** The verifier refuses a promise not to write beside any of these. */
    private static boolean isWritable(AttributeSet set) {
        return set.has(Attr.INALLOCA) || set.has(Attr.PREALLOCATED) || set.find("writable", false) != null;
    }

    private static AttributeSet add(AttributeSet set, boolean holds, Attr attribute, PassContext context) {
        if (!holds || set.has(attribute)) {
            return set;
        }
        context.fired(Rewrite.named(attribute.keyword()));
        return set.with(attribute);
    }
}
