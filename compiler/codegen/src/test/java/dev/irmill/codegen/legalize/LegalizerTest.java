package dev.irmill.codegen.legalize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.demand.Refusals;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.VectorType;
import dev.irmill.ir.interp.Datum;
import dev.irmill.ir.interp.Interpreter;
import dev.irmill.ir.interp.Outcome;
import dev.irmill.ir.interp.Samples;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.ir.verify.Verifier;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Legalizes for a target with no vectors, no runtime library and hardly an intrinsic. The interpreter judges. */
class LegalizerTest {
    private static final Legality BARE = new Legality() {
        @Override
        public boolean selects(Instruction candidate) {
            return candidate.intrinsic() == Intrinsic.LDEXP || candidate.intrinsic() == Intrinsic.FREXP;
        }

        @Override
        public boolean isRegister(VectorType type) {
            return false;
        }

        @Override
        public boolean hasRuntimeLibrary() {
            return false;
        }
    };

    private static IrModule read() throws IOException {
        try (InputStream source = LegalizerTest.class.getResourceAsStream("/without-library.ll")) {
            return IrReader.parse(new String(source.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    static List<String> functions() throws IOException {
        return read().definitions().stream().map(Function::name).toList();
    }

    @ParameterizedTest
    @MethodSource("functions")
    void computesTheSameInLegalTypes(String name) throws IOException {
        Function before = read().findFunction(name);
        Function after = read().findFunction(name);
        Refusals refusals = new Refusals();
        new Legalizer(BARE).run(after, refusals);
        assertThat(refusals.isEmpty()).isTrue();
        Verifier.verify(after);
        assertThat(IrPrinter.toText(after)).doesNotContain("i128", "bfloat ", "llvm.mem", "div ", "irmill");

        SplittableRandom random = new SplittableRandom(5);
        Samples samples = new Samples(List.of());
        for (int round = 0; round < 150; round++) {
            Datum[] arguments = {samples.integer(Long.SIZE, random), samples.integer(Long.SIZE, random)};
            Outcome wanted = Interpreter.ofOneOutcome(before.module(), 0).run(before, arguments);
            Outcome got = Interpreter.ofOneOutcome(after.module(), 0).run(after, arguments);
            assertThat(wanted.isConclusive()).isTrue();
            assertThat(got.differenceFrom(wanted)).as("%s", List.of(arguments)).isNull();
        }
    }

    @Test
    void refusesWhatOnlyALibraryCouldDo() {
        Function function = IrReader.parse("""
                define double @f(double %x) {
                  %y = call double @llvm.sin.f64(double %x)
                  ret double %y
                }
                """).findFunction("f");

        Refusals refusals = new Refusals();
        new Legalizer(BARE).run(function, refusals);

        assertThat(refusals.failure()).hasMessage("'sin' of double is not supported, in function @f");
    }
}
