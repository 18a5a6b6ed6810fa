package dev.irmill.ir.fold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.CallSite;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Constants;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Function;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.interp.Interpreter;
import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.interp.Samples;
import dev.irmill.ir.interp.World;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.text.IrPrinter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the folder to the interpreter, which shares no integer or memory code with it. */
class ConstantFolderTest {
    private static final int[] WIDTHS = {1, 2, 5, 8, 16, 31, 32, 33, 48, 63, 64, 65, 128, 160};

    private final SplittableRandom random = new SplittableRandom(22);
    private final Samples samples = new Samples(List.of());
    private final IrModule module = new IrModule();
    private final Types types = module.types();

    @Test
    void integerOperationsAgreeWithTheInterpreter() {
        List<Opcode> opcodes = List.copyOf(EnumSet.range(Opcode.ADD, Opcode.XOR));
        for (int i = 0; i < 8_000; i++) {
            Type type = shaped(types.integer(WIDTHS[random.nextInt(WIDTHS.length)]));
            Opcode opcode = pick(opcodes);
            int allowed = switch (opcode) {
                case ADD, SUB, MUL, SHL -> Flags.NSW | Flags.NUW;
                case UDIV, SDIV, LSHR, ASHR -> Flags.EXACT;
                case OR -> Flags.DISJOINT;
                default -> 0;
            };
            check(module, Instructions.binary(opcode, constant(type), constant(type), random.nextInt() & allowed));
            Instruction compare = Instructions.compare(
                    pick(List.copyOf(EnumSet.range(Predicate.EQ, Predicate.SLE))), constant(type), constant(type));
            compare.setFlags(random.nextInt() & Flags.SAMESIGN);
            check(module, compare);
        }
    }

    @Test
    void castsAndIntrinsicsAgreeWithTheInterpreter() {
        List<Intrinsic> intrinsics = new ArrayList<>(EnumSet.range(Intrinsic.ABS, Intrinsic.USHL_SAT));
        intrinsics.removeAll(List.of(Intrinsic.SCMP, Intrinsic.UCMP));
        for (int i = 0; i < 4_000; i++) {
            int width = WIDTHS[random.nextInt(WIDTHS.length)];
            Type type = shaped(types.integer(width));
            Type wider = type.withScalar(types.integer(width + 1 + random.nextInt(70)));
            Instruction truncation = Instructions.cast(Opcode.TRUNC, constant(wider), type);
            truncation.setFlags(random.nextInt() & (Flags.NSW | Flags.NUW));
            check(module, truncation);
            check(module, Instructions.cast(pick(List.of(Opcode.ZEXT, Opcode.SEXT)), constant(type), wider));
            Intrinsic intrinsic = pick(intrinsics);
            if (intrinsic != Intrinsic.BSWAP || width % 16 == 0) {
                check(module, call(intrinsic, type));
            }
        }
    }

    private Instruction call(Intrinsic intrinsic, Type type) {
        List<Constant> arguments = switch (intrinsic) {
            case ABS, CTLZ, CTTZ -> List.of(constant(type), types.bool(random.nextBoolean()));
            case BSWAP, BITREVERSE, CTPOP -> List.of(constant(type));
            case FSHL, FSHR -> List.of(constant(type), constant(type), constant(type));
            default -> List.of(constant(type), constant(type));
        };
        Type result = intrinsic.name().endsWith("OVERFLOW") ? types.struct(type, type.withScalar(types.i1())) : type;
        FunctionType signature =
                types.function(result, arguments.stream().map(Constant::type).toList(), false);
        return Instructions.call(
                CallSite.of(signature), module.declare(intrinsic.nameFor(List.of(type)), signature), arguments);
    }

    @ParameterizedTest
    @ValueSource(strings = {"e", "E"})
    void loadsAndBitcastsAgreeWithTheInterpreter(String order) {
        IrModule tables = IrReader.parse("target datalayout = \"" + order + "\"\n" + """
                @x = global i32 0
                @table = constant { i8, i32, <{ i16, double }>, [3 x i24], i128, <4 x i8>, [2 x ptr] } {
                    i8 1, i32 -2, <{ i16, double }> <{ i16 3, double 4.5 }>, [3 x i24] [i24 6, i24 undef, i24 -8],
                    i128 1339673755198158349044581307228491536, <4 x i8> <i8 9, i8 10, i8 11, i8 12>,
                    [2 x ptr] [ptr @x, ptr null] }
                """);
        Types own = tables.types();
        DataLayout layout = tables.layout();
        GlobalVariable table = tables.findSymbol("table").asVariable();
        long size = layout.allocSize(table.valueType());
        int folded = 0;
        for (Type type : List.of(
                own.i8(),
                own.i32(),
                own.integer(72),
                own.f64(),
                own.ptr(),
                own.vector(own.i16(), 3),
                own.vector(own.i1(), 16),
                own.struct(own.i8(), own.i16()))) {
            for (long offset = 0; offset + layout.storeSize(type) <= size; offset++) {
                Value address = IrBuilder.folding(tables).offset(table.symbol(), offset, 0);
                Instruction load = Instructions.load(type, address, 1);
                if (ConstantFolder.fold(load, layout) != null) {
                    check(tables, load);
                    folded++;
                }
            }
        }
        assertThat(folded).isGreaterThan(400);
        assertThat(ConstantMemory.load(table.initializer(), layout.offsetOf(table.valueType(), 6), own.ptr(), layout))
                .isSameAs(tables.findSymbol("x"));
        Constant number = own.integer(48).constant(0x123456789ABCL);
        for (int width : List.of(1, 3, 8, 16)) {
            check(tables, Instructions.cast(Opcode.BITCAST, number, own.vector(own.integer(width), 48 / width)));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            icmp eq ptr @a, @b                                      | false
            icmp eq ptr @a, null                                    | false
            icmp ult ptr @a, getelementptr (i8, ptr @a, i64 4)      | true
            icmp eq ptr @b, getelementptr (i8, ptr @a, i64 4)       |
            icmp eq ptr @weak, null                                 |
            icmp eq ptr @a, @mergeable                              |
            icmp ult ptr @a, @b                                     |
            """)
    void addressesAreComparedOnlyWhereTheLinkerHasNoChoice(String compare, Boolean expected) {
        IrModule linked = IrReader.parse("""
                @a = global i32 0
                @b = global i32 0
                @weak = extern_weak global i32
                @mergeable = unnamed_addr constant i32 0
                """ + "define i1 @f() {\n %r = " + compare + "\n ret i1 %r\n}");
        Constant folded = ConstantFolder.fold(linked.findFunction("f").entry().first(), linked.layout());
        assertThat(folded).isSameAs(expected == null ? null : linked.types().bool(expected));
    }

    @ParameterizedTest
    @CsvSource({"log, 1.0, true", "sqrt, 2.0, true", "log, 0.0, false", "sqrt, -1.0, false", "exp, -1000.0, false"})
    void aLibraryCallFoldsOnlyIfItLeavesErrnoAlone(String name, String argument, boolean folds) {
        IrModule calling = IrReader.parse("declare double @" + name + "(double)\ndefine double @f() {\n"
                + " %r = call double @" + name + "(double " + argument + ")\n ret double %r\n}");
        Constant folded = ConstantFolder.fold(calling.findFunction("f").entry().first(), calling.layout());
        assertThat(folded != null).isEqualTo(folds);
    }

    private static void check(IrModule home, Instruction instruction) {
        Constant folded = ConstantFolder.fold(instruction, home.layout());
        Function before = returning(home, "before", instruction.type());
        Function after = returning(home, "after", instruction.type());
        before.entry().append(Instructions.ret(before.entry().append(instruction)));
        assertThat(folded).as(() -> IrPrinter.toText(before)).isNotNull();
        after.entry().append(Instructions.ret(folded));

        World world = new World(1);
        Outcome expected = Interpreter.ofAllOutcomes(home).run(before, world, 100);
        String difference =
                Interpreter.ofOneOutcome(home, 1).run(after, world, 100).differenceFrom(expected);
        assertThat(difference).as(() -> IrPrinter.toText(before)).isNull();
        home.remove(Set.of(before, after));
    }

    private static Function returning(IrModule home, String name, Type type) {
        Function function = home.addFunction(name, home.types().function(type));
        function.addBlock(null);
        return function;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Type shaped(Type scalar) {
        return random.nextInt(5) == 0 ? types.vector(scalar, 2) : scalar;
    }

    private Constant constant(Type type) {
        if (type.isVector()) {
            return Constants.aggregate(type, List.of(constant(type.scalar()), constant(type.scalar())));
        }
        return switch (random.nextInt(30)) {
            case 0 -> type.poison();
            case 1 -> type.undef();
            default ->
                ((IntType) type)
                        .constant(samples.integer(type.scalarBits(), random).unsigned());
        };
    }
}
