package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Instruction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The variants whose root is one operator, indexed by the shapes of the root's operands. Each operand's shape gives a
 * bit set of the variants that admit it, and the intersection is all that the matcher tries.
 */
final class RuleIndex {
    private static final int INDEXED_OPERANDS = 3;

    private final Variant[] variants;
    private final int words;
    private final int arity;

    /** For each operand, the variants that admit any shape, and for each shape those that ask for it. */
    private final long[] anyShape;

    private final long[] byShape;

    RuleIndex(List<Variant> all) {
        variants = all.toArray(new Variant[0]);
        words = (variants.length + Long.SIZE - 1) / Long.SIZE;
        arity = all.isEmpty() ? 0 : all.get(0).rule().pattern.operands().size();
        anyShape = new long[INDEXED_OPERANDS * words];
        byShape = new long[arity * Shapes.COUNT * words];
        for (int index = 0; index < variants.length; index++) {
            Variant.Step[] steps = variants[index].steps();
            for (int i = 1; i < steps.length; i++) {
                if (steps[i].user() == 0) {
                    enter(index, steps[i]);
                }
            }
        }
    }

    private void enter(int index, Variant.Step step) {
        int word = index / Long.SIZE;
        long bit = 1L << index;
        switch (step.kind()) {
            case OPERATION -> byShape[row(step.operand(), step.detail()) + word] |= bit;
            case NUMBER -> {
                for (int shape = Operator.KEY_COUNT; shape < Shapes.COUNT; shape++) {
                    byShape[row(step.operand(), shape) + word] |= Shapes.isIn(shape, step.detail()) ? bit : 0;
                }
            }
            default -> anyShape[step.operand() * words + word] |= bit;
        }
    }

    private int row(int operand, int shape) {
        return (operand * Shapes.COUNT + shape) * words;
    }

    /**
     * The first variant, in the order of declaration, that the matcher accepts for this root. Pointers are turned away
     * at once: they are common, and the matcher would refuse them only after binding each candidate.
     */
    @Nullable
    Rule find(Instruction root, RuleMatcher matcher) {
        if (words == 0 || root.operand(0).type().isPointer()) {
            return null;
        }
        int first = row(0, Shapes.of(root.operand(0)));
        int second = arity > 1 ? row(1, Shapes.of(root.operand(1))) : 0;
        int third = arity > 2 ? row(2, Shapes.of(root.operand(2))) : 0;
        for (int word = 0; word < words; word++) {
            long candidates = byShape[first + word] | anyShape[word];
            if (arity > 1) {
                candidates &= byShape[second + word] | anyShape[words + word];
            }
            if (arity > 2) {
                candidates &= byShape[third + word] | anyShape[2 * words + word];
            }
            for (; candidates != 0; candidates &= candidates - 1) {
                Variant variant = variants[word * Long.SIZE + Long.numberOfTrailingZeros(candidates)];
                if (matcher.accepts(variant, root)) {
                    return variant.rule();
                }
            }
        }
        return null;
    }
}
