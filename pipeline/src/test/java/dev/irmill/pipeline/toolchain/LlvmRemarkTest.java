package dev.irmill.pipeline.toolchain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.ir.log.Remark;
import java.util.List;
import org.junit.jupiter.api.Test;

class LlvmRemarkTest {
    @Test
    void readsQuotedNamesAndWrappedLocations() {
        List<LlvmRemark> remarks = LlvmRemark.read("""
                --- !Passed
                Pass:            inline
                Name:            Inlined
                DebugLoc:        { File: 'a dir/x.c',\s
                                   Line: 12, Column: 3 }
                Function:        "caf\\xE9\\t"
                Args:
                  - String:          ''''
                  - Callee:          leaf
                    DebugLoc:        { File: y.c, Line: 1, Column: 0 }
                  - String:          ''' inlined: yes'
                ...
                --- !Missed
                Pass:            inline
                Name:            NoDefinition
                Function:        f
                ...
                --- !Missed
                Pass:            cut-short
                """);

        assertThat(remarks).hasSize(1);
        assertThat(remarks.get(0).function()).isEqualTo("café\t");
        assertThat(remarks.get(0).arguments()).containsEntry("Callee", "leaf");
        assertThat(remarks.get(0).remark())
                .isEqualTo(new Remark(Remark.Kind.PASSED, "Inlined", "'leaf' inlined: yes", "a dir/x.c", 12, 3));
    }
}
