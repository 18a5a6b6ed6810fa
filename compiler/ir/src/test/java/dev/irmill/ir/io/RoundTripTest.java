package dev.irmill.ir.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Function;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.codec.ModuleCodec;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.ir.verify.Verifier;
import dev.irmill.testing.CheckLines;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RoundTripTest {
    private static final String MODULES = "dev.irmill.ir.io.Samples#modules";

    @ParameterizedTest
    @MethodSource(MODULES)
    void llvmSeesTheSameModuleAfterTextIsReadAndPrinted(Path file) {
        byte[] text = Samples.bytes(file);
        assertThat(Samples.asLlvmSeesIt(Samples.reprint(text))).isEqualTo(Samples.asLlvmSeesIt(text));
    }

    @ParameterizedTest
    @MethodSource(MODULES)
    void llvmSeesTheSameModuleAfterBitcodeIsReadAndPrinted(Path file) {
        byte[] bitcode = Samples.bitcode(Samples.bytes(file));
        assertThat(Samples.asLlvmSeesIt(Samples.reprint(bitcode))).isEqualTo(Samples.asLlvmSeesIt(bitcode));
    }

    @ParameterizedTest
    @MethodSource(MODULES)
    void printedTextPrintsAsItself(Path file) {
        byte[] printed = Samples.reprint(Samples.bytes(file));
        assertThat(Samples.reprint(printed)).isEqualTo(printed);
    }

    @ParameterizedTest
    @MethodSource(MODULES)
    void theCodecLosesNothing(Path file) {
        IrModule module = ReaderContract.read(Samples.bytes(file));
        byte[] encoded = ModuleCodec.encode(module, "test");
        IrModule decoded = ModuleCodec.decode(encoded, "test", Job.UNLIMITED);
        Verifier.verify(decoded);
        assertThat(IrPrinter.toText(decoded)).isEqualTo(IrPrinter.toText(module));
        assertThat(ModuleCodec.encode(decoded, "test")).isEqualTo(encoded);
    }

    @Test
    void theCodecDeclinesWhatAnotherBuildWrote() {
        byte[] encoded = ModuleCodec.encode(new IrModule(), "build-12");
        assertThat(ModuleCodec.decode(encoded, "build-12", Job.UNLIMITED)).isNotNull();
        assertThat(ModuleCodec.decode(encoded, "build-13", Job.UNLIMITED)).isNull();
        assertThat(ModuleCodec.decode(encoded, "build-1", Job.UNLIMITED)).isNull();
    }

    @ParameterizedTest
    @MethodSource(MODULES)
    void lineEndsAndAByteOrderMarkMakeNoDifference(Path file) {
        byte[] text = Samples.bytes(file);
        String saved = "\uFEFF" + new String(text, StandardCharsets.UTF_8).replace("\n", "\r\n");
        assertThat(IrPrinter.print(IrReader.parse(saved))).isEqualTo(Samples.reprint(text));
    }

    @Test
    void aWrapperMakesNoDifference() {
        byte[] bitcode = Samples.bitcode(Samples.bytes(Samples.modules().get(0)));
        ByteBuffer wrapped = ByteBuffer.allocate(bitcode.length + 32).order(ByteOrder.LITTLE_ENDIAN);
        wrapped.putInt(0x0B17C0DE)
                .putInt(0)
                .putInt(20)
                .putInt(bitcode.length)
                .putInt(7)
                .put(bitcode);
        assertThat(Samples.reprint(wrapped.array())).isEqualTo(Samples.reprint(bitcode));
    }

    @ParameterizedTest
    @MethodSource("dev.irmill.ir.io.Samples#upgrades")
    void oldFormsBecomePresentOnes(Path file) throws IOException {
        IrModule module = ReaderContract.read(Samples.bytes(file));
        CheckLines.verify(Files.readString(file), IrPrinter.toText(module));
        Command.runWithInput(IrPrinter.print(module), Llvm.tool("opt"), "-disable-output")
                .succeeded();
    }

    @Test
    void namesThatPassesRepeatBecomeUnique() {
        IrModule module = IrReader.parse("""
                define i8 @f(i8 %x) {
                x1:
                  %y = add i8 %x, 1
                  ret i8 %y
                }
                """);
        Function function = module.findFunction("f");
        function.entry().first().setName("x");
        assertThat(IrPrinter.toText(function)).contains("%x2 = add i8 %x, 1", "ret i8 %x2");
    }

    @Test
    void whatMetadataNamesMayBeErased() {
        IrModule module = ReaderContract.read(Samples.bytes(Samples.RESOURCES.resolve("modules/debug-info.ll")));
        Instruction sum = module.findFunction("twice").entry().first().next();
        sum.next().setOperand(0, sum.operand(0));
        sum.erase();
        GlobalVariable counter = module.variables().get(0);
        module.namedMetadata()
                .put("kept", List.of(MetadataNode.tuple(List.of(new Metadata.Wrapped(counter.symbol())))));
        module.remove(Set.of(counter));

        String text = IrPrinter.toText(module);
        assertThat(text).contains("!DIArgList(i32 poison, i32 1)", "= !{null}");
        assertThat(IrPrinter.toText(ModuleCodec.decode(ModuleCodec.encode(module, "test"), "test", Job.UNLIMITED)))
                .isEqualTo(text);
    }
}
