package dev.irmill.results.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FailureKind;
import dev.irmill.pipeline.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureGroupsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            i128 atomics is not supported, in function @f.1 | i128 atomics is not supported, in function @…
            @llvm.foo.i8 is not supported, in function @"a b" | @llvm.foo.i8 is not supported, in function @…
            %x does not dominate its use in block %12 | %… does not dominate its use in block %…
            the module has 120 bytes, past the limit of 100 | the module has N bytes, past the limit of N
            """)
    void aCauseKeepsTheConstructAndDropsWhatVaries(String message, String cause) {
        assertThat(Failure.of(FailureKind.UNSUPPORTED, message).cause()).isEqualTo(cause);
    }

    @Test
    void anInternalErrorIsToldByWhereItWasThrown() {
        Failure failure = Failure.of(CompileException.during("pass gvn", null, new IllegalStateException()));

        assertThat(failure.cause()).matches(".*\\(FailureGroupsTest.java:\\d+\\)");
    }
}
