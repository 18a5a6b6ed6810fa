package dev.irmill.ir.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.io.IrReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
    private static final String FUNCTION = """
            define i32 @f(i32 %x) nounwind {
            entry:
              %sum = add nuw i32 %x, 1
              %less = icmp ult i32 %sum, 9
              br i1 %less, label %yes, label %no
            yes:
              ret i32 %sum
            no:
              ret i32 %x
            }
            """;

    private static long of(String text) {
        return Fingerprint.of(IrReader.parse(text).definitions().get(0));
    }

    @Test
    void ignoresLocalNames() {
        assertThat(of(FUNCTION.replace("sum", "total").replace("yes", "then"))).isEqualTo(of(FUNCTION));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "add nuw|add",
                "%x, 1|%x, 2",
                "ult|slt",
                "nounwind|cold",
                "ret i32 %x|ret i32 %sum",
                "label %yes, label %no|label %no, label %yes"
            })
    void respectsAllElse(String from, String to) {
        assertThat(of(FUNCTION.replace(from, to))).isNotEqualTo(of(FUNCTION));
    }
}
