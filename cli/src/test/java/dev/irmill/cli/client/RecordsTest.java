package dev.irmill.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.ChangeGroup;
import dev.irmill.pipeline.api.Comparison;
import dev.irmill.pipeline.api.FunctionChange;
import dev.irmill.pipeline.api.GlobalChange;
import dev.irmill.pipeline.summary.Figures;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class RecordsTest {
    private static final Batch BATCH = new Batch(
            7,
            "nightly",
            Batch.DONE,
            new Batch.Counts(3, 0, 2, 1, 0, 1),
            CompileOptions.of(Map.of("opt", 1, "passes", "sroa", "cache", false)),
            Instant.parse("2026-03-01T09:00:00.123456Z"),
            null,
            2,
            List.of("README"),
            6L,
            List.of(new Batch.Warning("mind", 2)),
            List.of(8L));

    private static <T> T sent(Object answer, Class<T> type) {
        return Records.of(Json.read(new ByteArrayInputStream(JsonMapper.shared().writeValueAsBytes(answer))), type);
    }

    @Test
    void whatTheServerWritesIsReadBackEqual() {
        Figures figures = Figures.of(figure -> figure.isOfBackEnd() ? null : 5_000_000_000L + figure.ordinal());
        FunctionChange change =
                new FunctionChange("a.ll", "f", "gvn", null, "g", null, List.of("x"), -1, 2, figures, null);
        Comparison comparison = new Comparison(
                BATCH,
                BATCH,
                Map.of("spills", new Comparison.Total(1, 2)),
                new Comparison.Modules(
                        1,
                        1,
                        0,
                        0,
                        List.of(new Comparison.Failed(1, "b.ll", "limit", "too long")),
                        List.of(),
                        List.of(),
                        List.of(new Comparison.Lone(2, "c.ll", "failed")),
                        List.of()),
                1,
                List.of(new ChangeGroup("gvn", null, 1, -1, 2, change)),
                List.of("a note"),
                List.of(change),
                "1",
                1,
                List.of(new GlobalChange("a.ll", "variable", "table", "changed", List.of("input"))),
                List.of(new Comparison.Counter("licm.NumHoisted", 1, 2)),
                List.of(new Comparison.Cost("", 2, "cpuNanos", 3, 4, 0.5)));

        assertThat(sent(comparison, Comparison.class)).isEqualTo(comparison);
    }

    @Test
    void whatANewerServiceAddsIsSkipped() {
        ObjectNode json = JsonMapper.shared().valueToTree(BATCH);
        json.put("colour", "red").withObjectProperty("options").put("flavour", 3);

        assertThat(sent(json, Batch.class)).isEqualTo(BATCH);
    }

    @Test
    void anotherShapeIsRefused() {
        assertThatThrownBy(() -> sent(Map.of("label", "x"), Batch.class)).isInstanceOf(IllegalArgumentException.class);
    }
}
