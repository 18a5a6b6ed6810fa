package dev.irmill.results.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.x86.X86Backend;
import java.util.Map;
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
        Map<String, String> listings = Listings.ofIr(IrPrinter.print(IrReader.parse(MODULE)));

        assertThat(listings).containsOnlyKeys(ODD_NAME, "plain");
        assertThat(listings.get(ODD_NAME)).contains("ret i32 %x").endsWith("attributes #0 = { noinline }");
    }

    @Test
    void cutsAssemblyByTheSameNames() {
        CodegenOptions options = new CodegenOptions(2, "", true, false, true);
        byte[] assembly = new X86Backend()
                .compile(IrReader.parse(MODULE), options, new PassLog(), Job.UNLIMITED)
                .assembly();

        Map<String, String> listings = Listings.ofAssembly(assembly);

        assertThat(listings).containsOnlyKeys(ODD_NAME, "plain");
        assertThat(listings.get("plain")).contains("ret").doesNotContain(".cfi", "%eax");
    }

    @Test
    void aDiffIsNotFooledByRenumbering() {
        String base = "  %1 = add i32 %0, 0\n  %2 = mul i32 %1, 3\n  ret i32 %2";
        String head = "  %1 = mul i32 %0, 3\n  ret i32 %1";

        assertThat(ListingDiff.ofIr(base, head, true))
                .isEqualTo("@@ -1,3 +1,2 @@\n-  %1 = add i32 %0, 0\n   %1 = mul i32 %0, 3\n   ret i32 %1\n");
    }

    @Test
    void aChangeInOperandsAloneStillShows() {
        String base = "  %d = sub i32 %a, %b";
        String head = "  %d = sub i32 %b, %a";

        assertThat(ListingDiff.ofIr(base, head, true)).contains("-" + base, "+" + head);
        assertThat(ListingDiff.ofIr(base, base.replace("%a", "%c"), false)).isEmpty();
    }
}
