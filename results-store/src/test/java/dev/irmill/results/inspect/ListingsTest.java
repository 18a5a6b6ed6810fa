package dev.irmill.results.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.pipeline.text.AssemblyText;
import dev.irmill.pipeline.text.Listing;
import dev.irmill.pipeline.text.ListingDiff;
import dev.irmill.pipeline.text.ModuleText;
import dev.irmill.x86.X86Backend;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListingsTest {
    private static final String MODULE = """
            define i32 @"a \\22b\\22 \\C3\\A9"(i32 %x) #0 {
              ret i32 %x
            }

            define void @plain() {
              ret void
            }

            attributes #0 = { noinline }
            """;
    private static final String ODD_NAME = "a \"b\" é";

    @Test
    void cutsIrByTheNamesThatTheLogUses() {
        ModuleText text = new ModuleText(IrPrinter.print(IrReader.parse(MODULE)), List.of());

        assertThat(text.names()).containsExactly(ODD_NAME, "plain");
        assertThat(text.definition(ODD_NAME).text()).contains("ret i32 %x").endsWith("attributes #0 = { noinline }");
    }

    @Test
    void cutsAssemblyByTheSameNames() {
        CodegenOptions options = new CodegenOptions(2, "", true, false, true);
        AssemblyText text = new AssemblyText(new X86Backend()
                .compile(IrReader.parse(MODULE), options, new PassLog(), Job.UNLIMITED)
                .assembly());

        assertThat(text.listing(ODD_NAME, List.of())).isNotNull();
        assertThat(text.listing("plain", List.of()).text()).contains("ret").doesNotContain(".cfi", "%eax");
    }

    private static String diff(String base, String head) {
        return ListingDiff.between(function(base), function(head));
    }

    private static Listing function(String body) {
        return Listing.ofFunction("define i32 @f(i32 %0) {\n" + body + "}\n");
    }

    @Test
    void aDiffIsNotFooledByRenumbering() {
        String base = "  %2 = add i32 %0, 0\n  %3 = mul i32 %2, 3\n  ret i32 %3\n";
        String head = "  %2 = mul i32 %0, 3\n  ret i32 %2\n";

        assertThat(diff(base, head)).isEqualTo("""
                @@ -1,5 +1,4 @@
                 define i32 @f(i32 %0) {
                -  %2.old = add i32 %0, 0
                -  %2 = mul i32 %2.old, 3
                +  %2 = mul i32 %0, 3
                   ret i32 %2
                 }
                """);
    }

    @Test
    void aChangeInOperandsAloneShowsBesideAnother() {
        String base = "  %a = add i32 %0, 1\n  %d = sub i32 %a, %0\n  ret i32 %d\n";

        assertThat(diff(base, base.replace("%a, %0", "%0, %a").replace(", 1", ", 2")))
                .contains("-  %d = sub i32 %a, %0", "+  %d = sub i32 %0, %a");
        assertThat(diff(base, base.replace("%a", "%c"))).isEmpty();
    }

    @Test
    void theOrderOfAPhisEntriesIsNoDifference() {
        String base = "  br label %next\nnext:\n  %i = phi i32 [ 0, %1 ], [ %0, %next ]\n  br label %next\n";

        assertThat(diff(base, base.replace("[ 0, %1 ], [ %0, %next ]", "[ %0, %next ], [ 0, %1 ]")))
                .isEmpty();
        assertThat(diff(base, base.replace("[ 0, %1 ], [ %0, %next ]", "[ %0, %1 ], [ 0, %next ]")))
                .contains("+  %i = phi");
    }
}
