package dev.irmill.ir.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.irmill.ir.CompileException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
    private static final Pattern CASE = Pattern.compile("(?s)== (\\S+) (\\d+):(\\d+) ([^\\n]*)\\n(.*?)(?=\\n== |\\z)");

    @TestFactory
    List<DynamicTest> badTextIsRefusedWithItsCauseAndPosition() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (var found : CASE.matcher(Files.readString(Samples.RESOURCES.resolve("refusals.txt")))
                .results()
                .toList()) {
            tests.add(DynamicTest.dynamicTest(found.group(4), () -> {
                CompileException failure = failureOf(found.group(5).getBytes(StandardCharsets.UTF_8));
                assertThat(failure).hasMessageContaining(found.group(4));
                assertThat(failure.kind().label()).isEqualTo(found.group(1));
                assertThat(failure.position().line() + ":" + failure.position().column())
                        .isEqualTo(found.group(2) + ":" + found.group(3));
            }));
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    @ParameterizedTest
    @CsvSource({
        "'', empty",
        "efbbbf0d0a, empty",
        "fffe4000, UTF-16",
        "7f454c4602, ELF",
        "1f8b08, gzip",
        "0001, plain ASCII text",
        "4243c0de, cut off"
    })
    void otherFilesAreNamedForWhatTheyAre(String hex, String cause) {
        assertThat(failureOf(HexFormat.of().parseHex(hex))).hasMessageContaining(cause);
    }

    @Test
    void columnsCountCharacters() {
        CompileException failure = failureOf("\uFEFF@\"é\" = global i8 ?\r\n".getBytes(StandardCharsets.UTF_8));
        assertThat(failure.position()).isEqualTo(new CompileException.Position(1, 18, "@\"é\" = global i8 ?"));
    }

    @Test
    void bitcodeFromANewerLlvmSaysSo() {
        byte[] bitcode = Samples.bitcode("@g = global i8 0".getBytes(StandardCharsets.UTF_8));
        // The producer's name has six bits to a character, so one flipped bit turns LLVM22 into LLVM23 or LLVM32.
        List<String> messages = new ArrayList<>();
        for (int bit = 96; bit < 224; bit++) {
            byte[] changed = bitcode.clone();
            changed[bit / 8] ^= (byte) (1 << bit % 8);
            try {
                ReaderContract.read(changed);
            } catch (CompileException failure) {
                messages.add(failure.getMessage());
            }
        }
        assertThat(messages).anyMatch(message -> message.contains("newer LLVM than 22: LLVM23."));
    }

    @Test
    void bitcodeFilesLaidEndToEndAreRefused() {
        byte[] first = Samples.bitcode("@first = global i8 0".getBytes(StandardCharsets.UTF_8));
        byte[] second = Samples.bitcode("@second = global i8 0".getBytes(StandardCharsets.UTF_8));
        byte[] withoutMagic = Arrays.copyOfRange(second, 4, second.length);
        for (byte[] joined : List.of(join(first, 0, second), join(first, 13, second), join(first, 0, withoutMagic))) {
            assertThat(failureOf(joined)).hasMessageContaining("more than one module");
        }
        assertThat(failureOf(join(first, 0, "@second = global i8 0".getBytes(StandardCharsets.UTF_8))))
                .hasMessageContaining("other data follows");
        assertThat(failureOf(join(first, 64, new byte[0]))).isNull();
    }

    private static byte[] join(byte[] first, int padding, byte[] second) {
        byte[] joined = Arrays.copyOf(first, first.length + padding + second.length);
        System.arraycopy(second, 0, joined, first.length + padding, second.length);
        return joined;
    }

    private static CompileException failureOf(byte[] bytes) {
        return catchThrowableOfType(CompileException.class, () -> ReaderContract.read(bytes));
    }
}
