package dev.irmill.ir.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class PassLogFormatsTest {
    private static final Remark REMARK = new Remark(Remark.Kind.MISSED, "TooCostly", "a \"b\"\nc", "a.c", 3, 4);
    private static final PassEntry ENTRY = new PassEntry(
            "=1+1",
            "inline",
            4,
            10,
            12,
            -5,
            new TreeMap<>(Map.of("inline-call", 2)),
            List.of(REMARK),
            List.of("größe"),
            new TreeMap<>(Map.of("spills", 1L)));

    @Test
    void jsonLinesReadBackWhole() {
        byte[] written = PassLogJson.write(List.of(ENTRY, ENTRY));
        assertThat(new String(written, StandardCharsets.UTF_8)).hasLineCount(2);
        assertThat(PassLogJson.read(written)).containsExactly(ENTRY, ENTRY);
    }

    @Test
    void yamlQuotesUsersText() {
        assertThat(RemarksYaml.write(List.of(ENTRY))).endsWith("""
                --- !Missed
                Pass:            inline
                Name:            TooCostly
                DebugLoc:        { File: a.c, Line: 3, Column: 4 }
                Function:        "=1+1"
                Args:
                  - String:          "a \\x22b\\x22\\x0Ac"
                ...
                """);
    }
}
