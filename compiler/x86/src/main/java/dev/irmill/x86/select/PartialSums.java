package dev.irmill.x86.select;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IntrinsicTrait;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.opt.ssa.DeadValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Uses {@code psadbw} and {@code pmaddwd}, which add neighbouring lanes as they go, for vectors of which only the sum of
 * all lanes matters: sums of bytes, of their absolute differences, and of products of words.
 *
 * <p>From each {@code llvm.vector.reduce.add} it goes back through additions and phis. If nothing else sees those, and
 * all that feeds them is of these kinds, they are written anew with one register each.
 */
public final class PartialSums {
    private static final int MAX_NODES = 64;
    private static final int XMM_BYTES = 16;

    /** The two vectors that an instruction takes. For a plain sum of bytes, the second is zero. */
    private record Feed(boolean product, Value left, Value right) {}

    private final IrBuilder builder;
    private final Types types;
    private final boolean avx2;
    private final List<Instruction> nodes = new ArrayList<>();
    private final Map<Value, Feed> feeds = new LinkedHashMap<>();
    private final Map<Value, Value> narrowed = new HashMap<>();

    private PartialSums(Function function, Subtarget subtarget) {
        builder = IrBuilder.folding(function.module());
        types = function.types();
        avx2 = subtarget.has(Feature.AVX2);
    }

    public static void run(Function function, Subtarget subtarget) {
        for (Instruction call :
                subtarget.hasSse() ? function.callsOf(IntrinsicTrait.REDUCES) : List.<Instruction>of()) {
            if (call.intrinsic() == Intrinsic.VECTOR_REDUCE_ADD
                    && call.type().isInt(Integer.SIZE)
                    && !call.operand(0).type().isScalable()) {
                PartialSums sums = new PartialSums(function, subtarget);
                if (Long.bitCount(call.operand(0).type().elementCount()) == 1 && sums.collect(call.operand(0))) {
                    sums.rewrite(call);
                }
            }
        }
    }

    private boolean collect(Value total) {
        List<Value> uses = new ArrayList<>(List.of(total));
        for (int next = 0; next < uses.size() && nodes.size() <= MAX_NODES; next++) {
            Value value = uses.get(next);
            if (value.is(Opcode.ADD) || value.is(Opcode.PHI)) {
                Instruction node = (Instruction) value;
                if (!nodes.contains(node)) {
                    nodes.add(node);
                    IntStream.range(0, node.operandCount()).forEach(i -> uses.add(node.operand(i)));
                }
            } else if (!(value instanceof Constant constant && constant.isZero())
                    && feeds.computeIfAbsent(value, this::feedOf) == null) {
                return false;
            }
        }
        return !feeds.isEmpty()
                && nodes.size() <= MAX_NODES
                && nodes.stream().allMatch(node -> node.useCount() == Collections.frequency(uses, node));
    }

    private @Nullable Feed feedOf(Value value) {
        Value inner = value instanceof Instruction zext && zext.is(Opcode.ZEXT) ? zext.operand(0) : value;
        if (inner.type().scalarBits() == Byte.SIZE) {
            return new Feed(false, inner, inner.type().zero());
        }
        if (inner instanceof Instruction abs
                && abs.intrinsic() == Intrinsic.ABS
                && abs.operand(0).is(Opcode.SUB)) {
            Value left = bytesOf(((Instruction) abs.operand(0)).operand(0));
            Value right = bytesOf(((Instruction) abs.operand(0)).operand(1));
            return left == null || right == null || abs.type().scalarBits() < Short.SIZE
                    ? null
                    : new Feed(false, left, right);
        }
        return value instanceof Instruction product
                        && product.is(Opcode.MUL)
                        && isWord(product.operand(0))
                        && isWord(product.operand(1))
                ? new Feed(true, product.operand(0), product.operand(1))
                : null;
    }

    private static @Nullable Value bytesOf(Value value) {
        return value instanceof Instruction zext
                        && zext.is(Opcode.ZEXT)
                        && zext.operand(0).type().scalarBits() == Byte.SIZE
                ? zext.operand(0)
                : null;
    }

    /** Whether each lane is the extension of what fits a signed word. */
    private static boolean isWord(Value value) {
        int bits = value.is(Opcode.SEXT) ? Short.SIZE : value.is(Opcode.ZEXT) ? Short.SIZE - 1 : 0;
        return bits > 0 && ((Instruction) value).operand(0).type().scalarBits() <= bits;
    }

    private void rewrite(Instruction call) {
        long length = call.operand(0).type().elementCount();
        boolean wide = avx2 && feeds.values().stream().allMatch(feed -> length * (feed.product() ? 2 : 1) > XMM_BYTES);
        Type register = types.vector(types.i32(), (wide ? 2 : 1) * XMM_BYTES / Integer.BYTES);
        feeds.forEach((value, feed) -> narrowed.put(value, summed((Instruction) value, feed, register, wide)));
        List<Instruction> twins =
                nodes.stream().map(node -> node.copyWithType(register)).toList();
        for (int i = 0; i < nodes.size(); i++) {
            narrowed.put(nodes.get(i), twins.get(i));
        }
        for (int i = 0; i < nodes.size(); i++) {
            Instruction twin = twins.get(i);
            for (int operand = 0; operand < twin.operandCount(); operand++) {
                twin.setOperand(operand, narrowed.getOrDefault(twin.operand(operand), register.zero()));
            }
            twin.setFlags(0);
            twin.insertBefore(nodes.get(i));
        }
        Value total = Objects.requireNonNull(narrowed.get(call.operand(0)));
        call.replaceWith(
                builder.before(call).intrinsic(Intrinsic.VECTOR_REDUCE_ADD, List.of(register), call.type(), total));
        nodes.forEach(Instruction::erase);
        feeds.keySet().forEach(DeadValues::eraseIfDead);
    }

    private Value summed(Instruction position, Feed feed, Type register, boolean wide) {
        builder.before(position);
        int bits = (wide ? 2 : 1) * Slices.XMM_BITS;
        List<Value> left = new Slices(builder).cut(feed.product() ? words(feed.left()) : feed.left(), bits);
        List<Value> right = new Slices(builder).cut(feed.product() ? words(feed.right()) : feed.right(), bits);
        String name = (wide ? "llvm.x86.avx2." : "llvm.x86.sse2.") + (feed.product() ? "pmadd.wd" : "psad.bw");
        Type result = feed.product() ? register : types.vector(types.i64(), bits / Long.SIZE);
        Value sum = null;
        for (int i = 0; i < left.size(); i++) {
            Value part = builder.reinterpret(builder.call(name, result, left.get(i), right.get(i)), register);
            sum = sum == null ? part : builder.binary(Opcode.ADD, sum, part);
        }
        return Objects.requireNonNull(sum);
    }

    private Value words(Value extension) {
        return builder.resize(
                ((Instruction) extension).operand(0),
                extension.type().withScalar(types.i16()),
                extension.is(Opcode.SEXT));
    }
}
