package dev.irmill.prove.functions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.FloatType;
import dev.irmill.ir.Function;
import dev.irmill.ir.Type;
import dev.irmill.ir.interp.Interpreter;
import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.interp.Samples;
import dev.irmill.ir.interp.Scalar;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.opt.peephole.rules.RuleFile;
import dev.irmill.prove.semantics.Lane;
import dev.irmill.prove.smt.Answer;
import dev.irmill.prove.smt.Deadline;
import dev.irmill.prove.smt.Expr;
import dev.irmill.prove.smt.Pool;
import dev.irmill.prove.smt.Solver;
import dev.irmill.prove.smt.Strategy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the meaning of each operation to the interpreter's, on seeded operands. Values, poison and undefined
 * behavior must all agree.
 */
class EncodingTest {
    private static final int INPUTS = Integer.getInteger("irmill.random.inputs", 12);
    private static final List<String> INTEGERS = List.of("i1", "i8", "i13", "i64", "i128");
    private static final List<String> FLOATS = List.of("half", "bfloat", "float", "double", "x86_fp80", "fp128");
    private static final Solver SOLVER = new Solver();

    @AfterAll
    static void closeSolver() {
        SOLVER.close();
    }

    /** Each is the result's type, a colon and an instruction on up to three operands of type T. */
    static Stream<String> onIntegers() {
        return Stream.of(
                        "T: {add,sub,mul,shl} [,nuw,nsw] T %a; %b",
                        "T: {udiv,sdiv,lshr,ashr} [,exact] T %a; %b",
                        "T: {urem,srem,and,or,or disjoint,xor} T %a; %b",
                        "i1: icmp [,samesign] {eq,ne,ult,ule,ugt,uge,slt,sle,sgt,sge} T %a; %b",
                        "i200: {zext,zext nneg,sext} T %a to i200",
                        "T: call T @llvm.{smin,smax,umin,umax}(T %a; T %b)",
                        "T: call T @llvm.[s,u]{add,sub,shl}.sat(T %a; T %b)",
                        "T: call T @llvm.{abs,ctlz,cttz}(T %a; i1 [false,true])",
                        "T: call T @llvm.{ctpop,bitreverse}(T %a)",
                        "T: call T @llvm.{fshl,fshr}(T %a; T %b; T %c)",
                        "i8: call i8 @llvm.{scmp,ucmp}(T %a; T %b)",
                        "half: {sitofp,uitofp,uitofp nneg} T %a to half")
                .flatMap(EncodingTest::expand);
    }

    static Stream<String> onFloats() {
        return Stream.of(
                        "T: {fadd,fsub,fmul,fdiv} [,nnan ninf] T %a; %b",
                        "T: fneg T %a",
                        "i1: fcmp {oeq,ogt,oge,olt,ole,one,ord,uno,ueq,ugt,uge,ult,ule,une} T %a; %b",
                        "{i8,i64}: [fptosi,fptoui] T %a to {i8,i64}",
                        "i8: call i8 @llvm.{fptosi,fptoui}.sat(T %a)",
                        "T: call T @llvm.{fabs,sqrt,floor,ceil,trunc,round,roundeven}(T %a)",
                        "T: call T @llvm.{copysign,minimum,maximum,minimumnum,maximumnum,minnum,maxnum}(T %a; T %b)",
                        "T: call T @llvm.fma(T %a; T %b; T %c)",
                        "i1: call i1 @llvm.is.fpclass(T %a; i32 {1,2,84,680,300})")
                .flatMap(EncodingTest::expand);
    }

    private static Stream<String> expand(String family) {
        return RuleFile.expand(family, UnaryOperator.identity()).stream().map(each -> each.replace(';', ','));
    }

    @ParameterizedTest
    @MethodSource("onIntegers")
    void integers(String operation) {
        compare(operation, INTEGERS, 4 * INPUTS);
    }

    @ParameterizedTest
    @MethodSource("onFloats")
    void floats(String operation) {
        compare(operation, FLOATS, INPUTS);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "i3: trunc nuw T %a to i3 | i8",
                "i3: trunc nsw T %a to i3 | i8",
                "T: call T @llvm.bswap(T %a) | i64",
                "half: fptrunc T %a to half | double",
                "x86_fp80: fpext T %a to x86_fp80 | float"
            })
    void conversions(String operation, String type) {
        compare(operation, List.of(type), 2 * INPUTS);
    }

    private static void compare(String operation, List<String> types, int inputs) {
        SplittableRandom random = new SplittableRandom(operation.hashCode());
        String[] parts = operation.split(": ", -1);
        List<Function> functions = types.stream()
                .map(type -> ("define " + parts[0] + " @f(T %a, T %b, T %c) {\n%r = " + parts[1] + "\nret " + parts[0]
                                + " %r\n}")
                        .replace("T", type))
                .map(text -> IrReader.parse(text).findFunction("f"))
                .toList();
        for (int i = 0; i < inputs; i++) {
            Function function = functions.get(i % functions.size());
            Type type = function.argument(0).type();
            compare(function, Stream.generate(() -> draw(type, random)).limit(3).toArray(Scalar[]::new));
        }
    }

    private static Scalar draw(Type type, SplittableRandom random) {
        Samples samples = new Samples(List.of());
        if (random.nextInt(30) == 0) {
            return Scalar.POISON;
        }
        return type instanceof FloatType real ? samples.real(real, random) : samples.integer(type.scalarBits(), random);
    }

    private static void compare(Function function, Scalar[] operands) {
        Pool pool = new Pool();
        int width = function.argument(0).type().scalarBits();
        Trace trace =
                new Trace(pool, new Allocations(pool, false), function.module().layout());
        new Execution(function, trace)
                .run(Stream.of(operands)
                        .map(each -> List.of(new Lane(pool.bits(width, each.unsigned()), pool.truth(each.isPoison()))))
                        .toList());
        Lane result = trace.events.get(0).operands().get(0);
        Outcome all = Interpreter.ofAllOutcomes(function.module()).run(function, operands);
        Outcome one = Interpreter.ofOneOutcome(function.module(), 1).run(function, operands);
        String description = IrPrinter.toText(function) + " on " + Arrays.toString(operands) + " " + one;

        Expr agrees = trace.undefined;
        if (one.value() instanceof Scalar value) {
            Expr same = result.poison().not().and(result.bits().eq(pool.bits(result.width(), value.unsigned())));
            agrees = trace.undefined.not().and(value.isPoison() ? result.poison() : same);
        }
        // Where the interpreter leaves the result open, its own choice must be among the encoding's.
        boolean open = all.value() instanceof Scalar value && !value.isExact() && !value.isPoison();
        Answer answer = new Strategy(SOLVER)
                .decide(open ? agrees : agrees.not(), List.of(), Deadline.after(Duration.ofSeconds(20)));
        assertThat(answer.kind()).as(description).isEqualTo(open ? Answer.Kind.SOMETIMES : Answer.Kind.NEVER);
    }
}
