package dev.irmill.opt.peephole.call;

import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import dev.irmill.ir.cfg.CfgEdits;
import dev.irmill.opt.analysis.Forms;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import java.util.Arrays;
import java.util.Objects;

/**
 * The {@code partially-inline-libcalls} pass: where a string is tested for being a constant one, compares the first
 * bytes in line. Most such tests fail at once, and so need no call; a short string needs none at all.
 */
public final class StringPrefixes {
    private static final int MAX_WHOLE = 3;

    private StringPrefixes() {}

    public static boolean run(Function function, PassContext context) {
        IrModule module = function.module();
        if (context.function().prefersSize()
                || (module.findFunction("strcmp") == null && module.findFunction("strncmp") == null)) {
            return false;
        }
        boolean changed = false;
        for (Block block : function.blocks()) {
            // Last first, so that a split moves only what has been seen.
            for (Instruction at = block.last(); at != null; ) {
                Instruction previous = at.previous();
                changed |= at.is(Opcode.CALL) && isOnlyTested(at) && expand(at, context);
                at = previous;
            }
        }
        return changed;
    }

    private static boolean isOnlyTested(Instruction call) {
        Instruction test = Objects.requireNonNull(call.next());
        return call.hasOneUse()
                && test.is(Opcode.ICMP)
                && test.predicate().isEquality()
                && test.operand(0) == call
                && Forms.isZero(test.operand(1));
    }

    private static boolean expand(Instruction call, PassContext context) {
        String name = LibraryCalls.checkedNameOf(call);
        long limit = name.equals("strcmp") ? Long.MAX_VALUE : 0;
        if (name.equals("strncmp") && call.operand(2) instanceof ConstantInt count) {
            limit = count.signed();
        }
        for (int side = 0; side < 2 && limit > 0 && !wasExpanded(call); side++) {
            byte[] known = ConstantStrings.terminated(call.operand(side), context.layout());
            if (known != null) {
                int length = (int) Math.min(limit, known.length);
                compare(
                        call,
                        call.operand(1 - side),
                        Arrays.copyOf(known, length > MAX_WHOLE ? 1 : length),
                        length > MAX_WHOLE);
                context.fired(Rewrite.COMPARE_PREFIX);
                return true;
            }
        }
        return false;
    }

    /** Whether the call starts a block that a test of one byte leads to, as it does once a callee has been inlined. */
    private static boolean wasExpanded(Instruction call) {
        Block source = call.previous() == null ? call.block().singlePredecessor() : null;
        return source != null
                && source.terminator().is(Opcode.COND_BR)
                && source.terminator().operand(0) instanceof Instruction test
                && test.is(Opcode.ICMP)
                && test.operand(0).type().isInt(Byte.SIZE);
    }

    private static void compare(Instruction call, Value string, byte[] prefix, boolean goesOn) {
        Block current = call.block();
        Block join = CfgEdits.splitBefore(Objects.requireNonNull(call.next()));
        Instruction result = join.prepend(Instructions.phi(call.type()));
        IrBuilder builder = IrBuilder.exact(call.function().module()).before(call);
        Instruction rest = call.copy();
        current.terminator().erase();
        call.replaceWith(result);
        for (int i = 0; i < prefix.length; i++) {
            Block next = new Block(null);
            next.placeBefore(join);
            Value character =
                    builder.atEnd(current).load(builder.types().i8(), builder.offset(string, i, Flags.INBOUNDS), 1);
            builder.condBr(builder.compare(Predicate.EQ, character, prefix[i]), next, join);
            result.addIncoming(Constants.integer(call.type(), 1), current);
            current = next;
        }
        result.addIncoming(goesOn ? current.append(rest) : call.type().zero(), current);
        builder.atEnd(current).br(join);
    }
}
