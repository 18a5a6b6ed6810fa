package dev.irmill.ir.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.io.IrReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values are those of release 645e541. If one changes, stored batches no longer compare with new ones. */
class GoldenFingerprintsTest {
    @ParameterizedTest
    @CsvSource({
        "predicates, 26ddb001de642487",
        "atomics, a4cee1d3bb5c8402",
        "operations, 2c687e99957d72a4",
        "constants, dcfe342d47977ff6",
        "arithmetic, fe7b165272e0c283",
        "memory, 924f04545c86d23e",
        "branches, 53857e9b02713ae4",
        "calls, 64fad9778510b797",
        "funclets, 8f084dba5f464bd6"
    })
    void keepsTheReleasedValue(String name, String released) throws IOException {
        IrModule module = IrReader.parse(Files.readString(Path.of("src/test/resources/fingerprints.ll")));
        Function function = module.findFunction(name);

        assertThat(HexFormat.of().toHexDigits(Fingerprint.of(function))).isEqualTo(released);
    }
}
