package dev.irmill.amdgpu.abi;

import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.stream.Stream;

/**
 * The calls that stand for a function's dealings with its frame once it is legal. They let divergence and selection
 * treat parameters and results as they treat any instruction.
 */
public final class FrameMarks {
    /** Gives the parameter that starts at a word. */
    public static final String PARAMETER = "llvm.irmill.parameter.";

    /** Takes the number of a word, and the result that starts there. */
    public static final String RESULT = "llvm.irmill.result.";

    /** Gives the private address behind the fixed frame. */
    public static final String STACK_END = "llvm.irmill.stack.end";

    /** Moves the stack pointer up to a uniform address, unless it is there. */
    public static final String STACK_RAISE = "llvm.irmill.stack.raise";

    private FrameMarks() {}

    public static boolean isMark(String name) {
        return Stream.of(PARAMETER, RESULT, STACK_END, STACK_RAISE).anyMatch(name::startsWith);
    }

    public static int wordsOf(Type type, Function function) {
        return Processor.divideUp((int) function.module().layout().sizeInBits(type), Integer.SIZE);
    }

    static int parameterWords(Function function) {
        return function.arguments().stream()
                .mapToInt(argument -> wordsOf(argument.type(), function))
                .sum();
    }

    static boolean growsStack(Function function) {
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                Function callee = at.calledFunction();
                if (callee != null && callee.name().equals(STACK_END)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Marks the parameters and results of a legal function. */
    public static void insert(Function function) {
        Types types = function.types();
        IrBuilder builder =
                IrBuilder.folding(function.module()).before(function.entry().insertionPoint());
        int word = 0;
        for (Argument argument : function.arguments()) {
            if (!argument.isUnused()) {
                argument.replaceWith(builder.call(
                        PARAMETER + suffixOf(argument.type()),
                        argument.type(),
                        types.i32().constant(word)));
            }
            word += wordsOf(argument.type(), function);
        }
        for (Block block : function.blocks()) {
            if (block.terminator().is(Opcode.RET) && block.terminator().operandCount() > 0) {
                markResults(block.terminator(), builder);
            }
        }
    }

    private static String suffixOf(Type type) {
        return type.toString().replaceAll("\\W", "");
    }

    private static void markResults(Instruction ret, IrBuilder builder) {
        Value whole = ret.operand(0);
        int word = 0;
        builder.before(ret);
        for (int i = 0; i < (whole.type().isAggregate() ? whole.type().elementCount() : 1); i++) {
            Value piece = whole.type().isAggregate() ? fieldOf(whole, i, builder) : whole;
            builder.call(
                    RESULT + suffixOf(piece.type()),
                    builder.types().voidType(),
                    builder.types().i32().constant(word),
                    piece);
            word += wordsOf(piece.type(), ret.function());
        }
        ret.setOperand(0, whole.type().poison());
        while (whole instanceof Instruction insert && insert.is(Opcode.INSERT_VALUE) && insert.isUnused()) {
            whole = insert.operand(0);
            insert.erase();
        }
    }

    private static Value fieldOf(Value aggregate, int index, IrBuilder builder) {
        Value rest = aggregate;
        while (rest instanceof Instruction insert && insert.is(Opcode.INSERT_VALUE)) {
            if (insert.indices().get(0) == index) {
                return insert.operand(1);
            }
            rest = insert.operand(0);
        }
        return builder.extractValue(rest, index);
    }
}
