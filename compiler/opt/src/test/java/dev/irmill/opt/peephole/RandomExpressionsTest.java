package dev.irmill.opt.peephole;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.interp.Datum;
import dev.irmill.ir.interp.Interpreter;
import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.interp.Scalar;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.ir.verify.Verifier;
import dev.irmill.opt.pass.PassContext;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * Takes seeded expressions through instcombine, which reaches the hand-written rewrites and the ways in which rewrites
 * meet. Each result must refine its input, and no set of rewrites may go round in a circle.
 */
class RandomExpressionsTest {
    private static final int EXPRESSIONS = Integer.getInteger("irmill.expressions", 8_000);
    private static final int INPUTS = 24;
    private static final int[][] WIDTHS = {{3, 5}, {4, 8}, {8, 32}, {32, 64}};
    private static final List<Intrinsic> INTRINSICS = List.of(
            Intrinsic.UMIN, Intrinsic.UMAX, Intrinsic.SMIN, Intrinsic.SMAX, Intrinsic.UADD_SAT, Intrinsic.USUB_SAT);

    private SplittableRandom random;
    private IrBuilder builder;
    private List<Type> types;
    private List<Value> values;

    @Test
    void resultsRefineTheirInputs() {
        List<String> faults = new ArrayList<>();
        for (int seed = 0; seed < EXPRESSIONS && faults.size() < 8; seed++) {
            IrModule module = new IrModule();
            Function before = generate(module, "before", seed);
            Function after = generate(module, "after", seed);
            PassContext context = new PassContext(after, Job.UNLIMITED);
            new InstCombine().run(after, context);
            Verifier.verify(after);
            PassEntry entry = context.takeEntry("instcombine", 0, 0, 0);
            boolean circles =
                    entry.remarks().stream().anyMatch(remark -> remark.name().equals("rewrite-limit"));
            String fault = circles ? "the rewrites do not end" : difference(before, after);
            if (fault != null) {
                faults.add(fault + " " + entry.rules() + "\n" + IrPrinter.toText(before) + IrPrinter.toText(after));
            }
        }
        assertThat(faults).isEmpty();
    }

    private String difference(Function before, Function after) {
        Interpreter source = Interpreter.ofAllOutcomes(before.module());
        Interpreter target = Interpreter.ofOneOutcome(before.module(), 0);
        for (int trial = 0; trial < INPUTS; trial++) {
            Datum[] arguments = new Datum[before.arguments().size()];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = random.nextInt(10) == 0
                        ? Scalar.POISON
                        : source.valueOf(constant(before.argument(i).type()));
            }
            Outcome expected = source.run(before, arguments);
            String difference = target.run(after, arguments).differenceFrom(expected);
            if (difference != null) {
                return "on " + List.of(arguments) + ", " + difference;
            }
        }
        return null;
    }

    private Function generate(IrModule module, String name, int seed) {
        random = new SplittableRandom(seed);
        int[] widths = WIDTHS[random.nextInt(WIDTHS.length)];
        Types table = module.types();
        Type usual = table.integer(widths[0]);
        types = List.of(table.i1(), usual, table.integer(widths[1]));
        Type result = types.get(random.nextInt(types.size()));
        Function function =
                module.addFunction(name, table.function(result, usual, usual, types.get(2), table.i1(), table.i1()));
        builder = IrBuilder.exact(module).atEnd(function.addBlock(null));
        values = new ArrayList<>(function.arguments());
        builder.ret(operation(result, random.nextInt(1, 4)));
        return function;
    }

    private Value operand(Type type, int depth) {
        if (depth > 0 && random.nextInt(4) > 0) {
            Value made = operation(type, depth - 1);
            values.add(made);
            return made;
        }
        List<Value> existing =
                values.stream().filter(value -> value.type() == type).toList();
        return existing.get(random.nextInt(existing.size()));
    }

    private Value operandOrConstant(Type type, int depth) {
        return random.nextBoolean() ? constant(type) : operand(type, depth);
    }

    private Constant constant(Type type) {
        long bit = 1L << random.nextInt(type.scalarBits());
        long[] choices = {0, -1, 1, bit, bit - 1, -bit, random.nextInt(type.scalarBits()), random.nextLong()};
        return Constants.integer(type, choices[random.nextInt(choices.length)]);
    }

    private Value operation(Type type, int depth) {
        int kind = random.nextInt(10);
        if (type.isInt(1) && kind >= 5) {
            Type compared = types.get(kind == 9 ? random.nextInt(types.size()) : 1);
            Predicate predicate =
                    Predicate.ofOrdinal(random.nextInt(Predicate.EQ.ordinal(), Predicate.SLE.ordinal() + 1));
            return builder.compare(predicate, operand(compared, depth), operandOrConstant(compared, depth));
        }
        if (kind < 2) {
            return builder.select(
                    operand(types.get(0), depth), operandOrConstant(type, depth), operandOrConstant(type, depth));
        }
        if (kind == 2) {
            return builder.resize(operand(types.get(random.nextInt(types.size())), depth), type, random.nextBoolean());
        }
        if (kind == 9) {
            return builder.intrinsic(
                    INTRINSICS.get(random.nextInt(INTRINSICS.size())),
                    operand(type, depth),
                    operandOrConstant(type, depth));
        }
        Opcode first = kind < 5 ? Opcode.AND : Opcode.ADD;
        Opcode opcode = Opcode.values()[random.nextInt(first.ordinal(), Opcode.XOR.ordinal() + 1)];
        int flags = switch (opcode) {
            case ADD, SUB, MUL, SHL -> random.nextBoolean() ? 0 : random.nextInt(4);
            case UDIV, SDIV, LSHR, ASHR -> random.nextInt(4) == 0 ? Flags.EXACT : 0;
            default -> 0;
        };
        Value left = random.nextInt(6) == 0 ? constant(type) : operand(type, depth);
        return builder.binary(opcode, left, operandOrConstant(type, depth), flags);
    }
}
