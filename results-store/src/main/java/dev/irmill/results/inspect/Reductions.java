package dev.irmill.results.inspect;

import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.Texts;
import dev.irmill.pipeline.api.ModuleItem;
import dev.irmill.pipeline.api.Reduction;
import dev.irmill.pipeline.inspect.ReduceJob;
import dev.irmill.results.Problems;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

/** The {@code reduction} table. A row goes with its batch. */
@Repository
class Reductions {
    private static final String ADD = """
            INSERT INTO reduction (batch_id, module_id, test, base, function, finding, input, input_bytes, trials, complete, text)
            SELECT id, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM batch WHERE id = ? FOR KEY SHARE
            RETURNING *""";

    /** What was asked for. Only a difference has a base and a function. */
    record Wish(
            ModuleItem module,
            String test,
            @Nullable Long base,
            @Nullable String function) {
        boolean isMetBy(Reduction made) {
            return made.complete()
                    && test.equals(made.test())
                    && Objects.equals(base, made.base())
                    && Objects.equals(function, made.function());
        }
    }

    private final JdbcTemplate jdbc;

    Reductions(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** The newest first. */
    List<Reduction> of(ModuleItem module) {
        return jdbc.query(
                "SELECT * FROM reduction WHERE batch_id = ? AND module_id = ? ORDER BY id DESC",
                Reductions::read,
                module.batch(),
                module.id());
    }

    Reduction add(Wish wish, ArtifactKind input, ReduceJob.Answer answer) {
        List<Reduction> added = jdbc.query(
                ADD,
                Reductions::read,
                wish.module().id(),
                wish.test(),
                wish.base(),
                wish.function() == null ? null : Texts.storable(wish.function(), Integer.MAX_VALUE),
                Texts.storable(answer.finding(), Integer.MAX_VALUE),
                input.label(),
                answer.inputBytes(),
                answer.trials(),
                answer.complete(),
                answer.text(),
                wish.module().batch());
        return added.stream().findFirst().orElseThrow(() -> Problems.notFound("such batch any more"));
    }

    private static Reduction read(ResultSet row, int number) throws SQLException {
        return new Reduction(
                row.getLong("id"),
                row.getLong("module_id"),
                row.getTimestamp("created_at").toInstant(),
                row.getString("test"),
                row.getObject("base", Long.class),
                row.getString("function"),
                row.getString("finding"),
                row.getString("input"),
                row.getLong("input_bytes"),
                row.getInt("trials"),
                row.getBoolean("complete"),
                new String(row.getBytes("text"), StandardCharsets.UTF_8));
    }
}
