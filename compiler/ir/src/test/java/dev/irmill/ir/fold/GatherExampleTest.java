package dev.irmill.ir.fold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Constants;
import dev.irmill.ir.Function;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.ir.verify.Verifier;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The example of docs/builder.md. */
class GatherExampleTest {
    // example
    static Function gather(IrBuilder builder) {
        IrModule module = builder.module();
        Types types = module.types();
        Type halves = types.vector(types.i16(), 4);
        Type mask = types.vector(types.i1(), 4);
        Symbol table = module.addVariable("table", types.array(types.i16(), 64)).symbol();
        Function function = module.addFunction("gather", types.function(halves, mask));
        builder.atEnd(function.addBlock("entry"));

        List<ConstantInt> indices = new ArrayList<>();
        for (long index = 1; index <= 8; index *= 2) {
            indices.add(types.i64().constant(index));
        }
        Constant offsets = Constants.aggregate(types.vector(types.i64(), 4), indices);
        Value lanes = builder.gep(types.i16(), 0, table, offsets);

        List<Type> overloads = List.of(halves, lanes.type());
        Value active = function.argument(0);
        builder.ret(builder.intrinsic(Intrinsic.MASKED_GATHER, overloads, halves, lanes, active, halves.poison()));
        return function;
    }
    // end of example

    @Test
    void theFoldingBuilderInsertsNoGep() {
        Function function = gather(IrBuilder.folding(new IrModule()));
        Verifier.verify(function.module());
        assertThat(function.instructionCount()).isEqualTo(2);
        assertThat(function.entry().first().operand(0)).isInstanceOf(ConstantExpr.class);
    }

    @Test
    void theExactBuilderInsertsIt() {
        Function function = gather(IrBuilder.exact(new IrModule()));
        Verifier.verify(function.module());
        assertThat(function.entry().first().opcode()).isEqualTo(Opcode.GEP);
    }

    @Test
    void llvmAcceptsTheExpression() {
        byte[] text = IrPrinter.print(gather(IrBuilder.folding(new IrModule())).module());
        String printed =
                Command.runWithInput(text, Llvm.tool("opt"), "-S").succeeded().text();
        assertThat(printed).contains("(<4 x ptr> getelementptr (i16, ptr @table, <4 x i64>");
    }

    @Test
    void theManualShowsThisCodeAndItsOutput() throws IOException {
        String source = Files.readString(Path.of("src/test/java/dev/irmill/ir/fold/GatherExampleTest.java"));
        String example = source.substring(source.indexOf("    static Function"), source.indexOf("\n    // end of"));
        assertThat(Files.readString(Path.of("../../docs/builder.md")))
                .contains(example.stripIndent())
                .contains(IrPrinter.toText(gather(IrBuilder.folding(new IrModule())))
                        .strip())
                .contains(IrPrinter.toText(gather(IrBuilder.exact(new IrModule())))
                        .strip());
    }
}
