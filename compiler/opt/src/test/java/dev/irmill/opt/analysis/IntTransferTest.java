package dev.irmill.opt.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Flags;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Value;
import dev.irmill.ir.fold.IntegerFolds;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Facts made from a few numbers must admit every result that those numbers give. */
class IntTransferTest {
    private static final int[] WIDTHS = {1, 2, 3, 4, 8, 16, 32, 63, 64};
    private static final int ROUNDS = 30_000;

    private final IrModule module = new IrModule();
    private final SplittableRandom random = new SplittableRandom(3);

    @Test
    void binaryOperations() {
        int[] flagChoices = {0, Flags.NUW, Flags.NSW, Flags.NUW | Flags.NSW};
        for (int round = 0; round < ROUNDS; round++) {
            Opcode opcode = Opcode.values()[random.nextInt(Opcode.ADD.ordinal(), Opcode.XOR.ordinal() + 1)];
            boolean wraps =
                    List.of(Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.SHL).contains(opcode);
            boolean divides =
                    List.of(Opcode.UDIV, Opcode.SDIV, Opcode.LSHR, Opcode.ASHR).contains(opcode);
            int flags = wraps ? flagChoices[random.nextInt(4)] : divides && random.nextBoolean() ? Flags.EXACT : 0;
            IntType type = someType();
            List<ConstantInt> lefts = someNumbers(type);
            List<ConstantInt> rights = someNumbers(type);
            IntFacts result = IntTransfer.binary(opcode, flags, factsOf(lefts), factsOf(rights));
            int proven = IntTransfer.provenFlags(opcode, factsOf(lefts), factsOf(rights));
            for (ConstantInt left : lefts) {
                for (ConstantInt right : rights) {
                    Constant value = IntegerFolds.binary(opcode, left, right, flags);
                    expectAdmitted(result, value, opcode, lefts, rights);
                    assertThat(IntegerFolds.binary(opcode, left, right, flags | proven))
                            .isSameAs(value);
                }
            }
        }
    }

    @Test
    void intrinsics() {
        List<Intrinsic> intrinsics = List.of(
                Intrinsic.UMIN,
                Intrinsic.UMAX,
                Intrinsic.SMIN,
                Intrinsic.SMAX,
                Intrinsic.UADD_SAT,
                Intrinsic.USUB_SAT,
                Intrinsic.SADD_SAT,
                Intrinsic.SSUB_SAT,
                Intrinsic.ABS,
                Intrinsic.CTLZ,
                Intrinsic.CTTZ);
        IrBuilder builder = IrBuilder.folding(module);
        for (int round = 0; round < ROUNDS / 10; round++) {
            int index = random.nextInt(intrinsics.size());
            Intrinsic intrinsic = intrinsics.get(index);
            IntType type = someType();
            List<ConstantInt> lefts = someNumbers(type);
            List<ConstantInt> rights = someNumbers(
                    index >= intrinsics.indexOf(Intrinsic.ABS) ? module.types().i1() : type);
            IntFacts result = IntTransfer.intrinsic(intrinsic, factsOf(lefts), factsOf(rights));
            for (ConstantInt left : lefts) {
                expectAdmitted(result, builder.intrinsic(intrinsic, left, rights.get(0)), intrinsic, lefts, rights);
            }
        }
    }

    @Test
    void theViewsSharpenOneAnother() {
        IntFacts digit = IntTransfer.binary(Opcode.UREM, 0, IntFacts.unknown(32), IntFacts.constant(32, 10));
        assertThat(digit.zeros()).isEqualTo(0xFFFFFFF0L);
        assertThat(digit.signBits()).isEqualTo(28);
        assertThat(IntFacts.ofBits(8, 0, 1).isNonZero()).isTrue();
    }

    @Test
    void rangesIntersectExactly() {
        int values = 8;
        for (int code = 0; code < values * values * values * values; code++) {
            Range one = Range.of(3, code, code >> 3);
            Range other = Range.of(3, code >> 6, code >> 9);
            Range both = one.intersect(other);
            for (int value = 0; value < values && both != null; value++) {
                assertThat(both.contains(value)).isEqualTo(one.contains(value) && other.contains(value));
            }
        }
    }

    private static void expectAdmitted(IntFacts facts, Value result, Object... circumstances) {
        if (result instanceof ConstantInt number && !facts.admits(number.signed())) {
            throw new AssertionError(facts + " excludes " + number + " of " + List.of(circumstances));
        }
    }

    private IntType someType() {
        return module.types().integer(WIDTHS[random.nextInt(WIDTHS.length)]);
    }

    /** A few numbers near one another, and often near an end of the signed or unsigned range. */
    private List<ConstantInt> someNumbers(IntType type) {
        long center = switch (random.nextInt(4)) {
            case 0 -> 0;
            case 1 -> 1L << (type.width() - 1);
            case 2 -> random.nextInt(type.width());
            default -> random.nextLong() >> random.nextInt(Long.SIZE);
        };
        int spread = random.nextInt(Long.SIZE - type.width(), Long.SIZE);
        return IntStream.rangeClosed(0, random.nextInt(3))
                .mapToObj(unused -> type.constant(center + (random.nextLong() >> spread)))
                .toList();
    }

    private static IntFacts factsOf(List<ConstantInt> numbers) {
        return numbers.stream()
                .map(number -> IntFacts.constant(number.width(), number.signed()))
                .reduce(IntFacts::or)
                .orElseThrow();
    }
}
