package dev.irmill.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.codegen.Artifacts;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What other tools read from an object: source lines, and tables too large for ELF's short fields. */
class ObjectFileTest {
    @TempDir
    Path folder;

    @Test
    void addressesMapToSourceLines() throws IOException {
        Workbench bench = new Workbench(folder);
        bench.write("inner.h", """
                static inline __attribute__((always_inline)) void *inner(void) {
                    return here();
                }
                """);
        Path source = bench.write("lines.c", """
                #include <stdio.h>
                __attribute__((noinline)) void *here(void) { return (char *) __builtin_return_address(0) - 1; }
                #include "inner.h"
                int main(void) {
                    void *first = here();
                    void *second = inner();
                #line 900
                    printf("%p\\n%p\\n%p\\n", first, second, here());
                }
                """);
        Artifacts artifacts = Workbench.compile(Workbench.irOf(source, "-O0", "-g"), 2);
        for (Path object : List.of(bench.write("direct.o", artifacts.object()), bench.assemble("text", artifacts))) {
            Path program = bench.link("lines", "-no-pie", object);
            byte[] addresses = Command.run(program).succeeded().output();

            Command found = Command.runWithInput(addresses, "addr2line", "--basenames", "-e", program);
            assertThat(found.succeeded().text()).isEqualTo("lines.c:5\ninner.h:2\nlines.c:900\n");
            Command.run(Llvm.tool("llvm-dwarfdump"), "--verify", program).succeeded();
        }
    }

    @Test
    void linksWithMoreSectionsThanSixteenBitsCount() throws IOException {
        int last = 33_000;
        StringBuilder ir = new StringBuilder();
        for (int i = 0; i <= last; i++) {
            ir.append("$vN = comdat any\n@vN = linkonce_odr global i32 N, comdat\n".replace("N", Integer.toString(i)));
        }
        ir.append("""
                define i32 @main() {
                  %%value = load volatile i32, ptr @v%d
                  %%wrong = sub i32 %%value, %d
                  ret i32 %%wrong
                }
                """.formatted(last, last));
        Workbench bench = new Workbench(folder);
        Path object = bench.write("many.o", Workbench.compile(ir.toString(), 0).object());

        assertThat(Command.run("readelf", "-h", object).text()).containsPattern("section headers: +0 \\(660\\d\\d\\)");
        bench.run(object);
    }

    @Test
    void zerosTakeNoRoom() {
        assertThat(Workbench.compile("@big = global [8000000000 x i8] zeroinitializer", 0)
                        .object())
                .hasSizeLessThan(1000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            module asm ".code16"                                                      | module-level assembly
            @a = global i64 xor (i64 ptrtoint (ptr @a to i64), i64 1)                 | in global @a
            define void @f() { call void @llvm.x86.xend() ret void }                  | llvm.x86.xend
            define void @f(ptr %p) { store <vscale x 2 x i8> poison, ptr %p ret void } | vscale
            """)
    void refusesByName(String ir, String named) {
        assertThatThrownBy(() -> Workbench.compile(ir, 2))
                .isInstanceOfSatisfying(
                        CompileException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(FailureKind.UNSUPPORTED))
                .hasMessageContaining(named);
    }
}
