package dev.irmill.x86.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.io.IrReader;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Processors;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessorsTest {
    @TempDir
    Path folder;

    /** The table is ours, and clang knows the same facts. It takes no name with an underscore. */
    @Test
    void eachHasTheFeaturesThatClangGivesIt() throws IOException {
        List<String> names = Processors.all().keySet().stream()
                .filter(name -> !name.contains("_") && !name.equals("generic"))
                .toList();
        StringBuilder source = new StringBuilder();
        for (int i = 0; i < names.size(); i++) {
            source.append("__attribute__((target(\"arch=%s\"))) void f%d(void) {}\n".formatted(names.get(i), i));
        }
        Path file = Files.writeString(folder.resolve("all.c"), source);
        String ir = Command.run(Llvm.tool("clang"), "-S", "-emit-llvm", "-o", "-", file)
                .succeeded()
                .text();
        IrModule module = IrReader.parse(ir.replaceAll("\"target-cpu\"=\"[^\"]*\"", ""));
        for (int i = 0; i < names.size(); i++) {
            AttributeSet attributes = module.definitions().get(i).attributes().function();
            assertThat(Feature.in(Processors.featuresOf(names.get(i))))
                    .as(names.get(i))
                    .isEqualTo(Feature.in(Subtarget.of(attributes, "").features()));
        }
    }

    @Test
    void nativeIsTheRichestProcessorThatTheMachineCanStandFor() {
        String v2 = "fpu sse2 pni ssse3 sse4_1 sse4_2 popcnt cx16";
        String v3 = v2 + " avx avx2 fma f16c abm bmi1 bmi2 movbe xsave";
        assertThat(nameFor("fpu sse2")).isEqualTo("x86-64");
        assertThat(nameFor(v2)).isEqualTo("x86-64-v2");
        assertThat(nameFor(v3)).isEqualTo("x86-64-v3");
        assertThat(nameFor(v3 + " pclmulqdq rdrand fsgsbase xsaveopt")).isEqualTo("haswell");
        assertThat(nameFor(v3 + " avx512f avx512bw avx512cd avx512dq")).isEqualTo("x86-64-v3");
    }

    private static String nameFor(String flags) {
        return HostProcessor.nameFor(HostProcessor.featuresIn(List.of(flags.split(" ", -1))));
    }
}
