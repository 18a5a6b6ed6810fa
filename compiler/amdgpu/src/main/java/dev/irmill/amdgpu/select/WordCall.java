package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A call of an intrinsic that takes or gives tuples of registers, in a form that the legalizer leaves alone. Its
 * operands are the bits of the result, and then for each original operand its bits and its words. It gives a handle,
 * from which further calls take the words of the result.
 */
public final class WordCall {
    private static final String SUFFIX = ".words";
    private static final String WORD = "llvm.irmill.word";

    private final Instruction call;
    private final List<List<Value>> operands = new ArrayList<>();
    private final IntList bits = new IntList();
    private final IntList starts = new IntList();

    WordCall(Instruction call) {
        this.call = call;
        for (int i = 1; i < call.argumentCount(); i += 1 + wordsIn(bits.last())) {
            bits.add(numberAt(i));
            starts.add(i + 1);
            operands.add(IntStream.rangeClosed(i + 1, i + wordsIn(bits.last()))
                    .mapToObj(call::operand)
                    .toList());
        }
    }

    private int numberAt(int index) {
        return (int) ((ConstantInt) call.operand(index)).unsigned();
    }

    static int wordsIn(int bits) {
        return Processor.divideUp(bits, Integer.SIZE);
    }

    Instruction call() {
        return call;
    }

    int resultBits() {
        return numberAt(0);
    }

    int operandCount() {
        return operands.size();
    }

    int bitsOf(int operand) {
        return bits.get(operand);
    }

    /** Where the words of an original operand are among the call's. */
    IntStream positionsOf(int operand) {
        return IntStream.range(starts.get(operand), starts.get(operand) + wordsIn(bits.get(operand)));
    }

    long[] words(int operand, Values values) {
        return operands.get(operand).stream().mapToLong(values::word).toArray();
    }

    int constant(int operand, Values values) {
        return values.constantOf(call, operands.get(operand).get(0));
    }

    /** The intrinsic's own name. */
    static String nameOf(Instruction call) {
        String name = Objects.requireNonNull(call.calledFunction()).name();
        return isOne(name) ? name.substring(0, name.length() - SUFFIX.length()) : name;
    }

    static boolean isOne(String name) {
        return name.endsWith(SUFFIX);
    }

    static boolean takesWord(String name) {
        return name.equals(WORD);
    }

    /** Rewrites the calls that need this form. */
    public static void introduce(Function function) {
        for (Block block : function.blocks()) {
            for (Instruction at : block) {
                Function callee = at.calledFunction();
                if (callee != null
                        && (Resources.knows(callee.name()) || Products.knows(callee.name()))
                        && hasOnlyNumbers(at)) {
                    rewrite(at, callee.name());
                }
            }
        }
    }

    private static boolean hasOnlyNumbers(Instruction call) {
        boolean numbers = call.type().isVoid() || isNumeric(call.type());
        return numbers
                && IntStream.range(0, call.argumentCount())
                        .allMatch(i -> isNumeric(call.operand(i).type()));
    }

    private static boolean isNumeric(Type type) {
        return (type.scalar().isInt() || type.scalar().isFloat()) && !type.isScalable();
    }

    private static void rewrite(Instruction call, String name) {
        IrBuilder builder = IrBuilder.folding(call.function().module()).before(call);
        Types types = builder.types();
        DataLayout layout = builder.module().layout();
        int resultBits = call.type().isVoid() ? 0 : (int) layout.sizeInBits(call.type());
        List<Value> arguments = new ArrayList<>(List.of(types.i32().constant(resultBits)));
        for (int i = 0; i < call.argumentCount(); i++) {
            int size = (int) layout.sizeInBits(call.operand(i).type());
            Value words = asWords(builder, call.operand(i), size);
            arguments.add(types.i32().constant(size));
            for (int k = 0; k < wordsIn(size); k++) {
                arguments.add(size > Integer.SIZE ? builder.extractElement(words, k) : words);
            }
        }
        // The handle is a float, because selection would move a uniform integer to an SGPR.
        Value handle = builder.call(name + SUFFIX, types.f32(), arguments.toArray(Value[]::new));
        if (resultBits == 0) {
            call.erase();
            return;
        }
        Value words = types.vector(types.i32(), wordsIn(resultBits)).poison();
        for (int k = 0; k < wordsIn(resultBits); k++) {
            words = builder.insertElement(
                    words, builder.call(WORD, types.i32(), handle, types.i32().constant(k)), k);
        }
        if (resultBits % Integer.SIZE != 0) {
            words = builder.resize(
                    builder.reinterpret(words, paddedType(types, resultBits)), types.integer(resultBits), false);
        }
        call.replaceWith(builder.reinterpret(words, call.type()));
    }

    /** One word, or a vector of them. */
    private static Value asWords(IrBuilder builder, Value value, int bits) {
        Types types = builder.types();
        Value padded = bits % Integer.SIZE == 0
                ? value
                : builder.resize(builder.reinterpret(value, types.integer(bits)), paddedType(types, bits), false);
        return builder.reinterpret(
                padded, bits > Integer.SIZE ? types.vector(types.i32(), wordsIn(bits)) : types.i32());
    }

    private static Type paddedType(Types types, int bits) {
        return types.integer(Integer.SIZE * wordsIn(bits));
    }
}
