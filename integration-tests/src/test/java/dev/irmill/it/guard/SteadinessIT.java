package dev.irmill.it.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.pipeline.api.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.jdbc.core.JdbcTemplate;

/** Stalled clients and a database that refuses work hold up nothing else, and hide from nobody. */
@ExtendWith(SharedSystem.Resolver.class)
class SteadinessIT {
    private final SharedSystem system;
    private final Api api;
    private final JdbcTemplate jdbc;

    SteadinessIT(SharedSystem system) {
        this.system = system;
        this.api = system.api();
        this.jdbc = system.jdbc();
    }

    @Test
    void stalledUploadsHoldUpNoOther() throws IOException {
        List<Wire> stalled = new ArrayList<>();
        try {
            while (stalled.size() < 230) {
                stalled.add(Wire.stalledUpload(api));
            }

            assertThat(api.get("/actuator/health").statusCode()).isEqualTo(200);
            assertThat(api.compile("", Programs.programs(1, 1)).counts().succeeded())
                    .isOne();
            for (Wire wire : stalled) {
                assertThat(wire.socket().getInputStream().available())
                        .as("an answer, after a timeout that made room")
                        .isZero();
            }
        } finally {
            for (Wire wire : stalled) {
                wire.close();
            }
        }
    }

    @Test
    void dataThatTheDatabaseRefusesFailsItsModuleAlone() throws Exception {
        Map<String, byte[]> modules = Programs.programs(3, 1);
        // Its source is short, and its assembly and object are not.
        modules.put("wide.ll", Programs.bytes("@g = global [100000 x i8] zeroinitializer, section \".data\"\n"));

        Batch batch;
        try (AutoCloseable unused = refuse("NEW.size > 100000", "program_limit_exceeded")) {
            batch = api.compile("", modules);
        }

        assertThat(batch.counts()).isEqualTo(new Batch.Counts(4, 0, 3, 1, 0, 0));
        assertThat((String) system.module(batch.id(), "wide.ll").get("error_message"))
                .contains("the test refuses it");
    }

    @Test
    void aRefusalThatAnOperatorCanMendShowsInHealthUntilThen() throws Exception {
        Map<String, byte[]> module =
                Map.of("wide.ll", Programs.bytes("@g = global [100001 x i8] zeroinitializer, section \".data\"\n"));

        long id;
        try (AutoCloseable unused = refuse("NEW.size > 100000", "insufficient_privilege")) {
            id = api.submit("", module).id();

            Api.eventually().until(() -> api.get("/actuator/health").statusCode() == 503);
            assertThat(Api.text(api.get("/actuator/health"))).contains("the test refuses it");
        }

        assertThat(api.awaitEnd(id).counts().succeeded()).isOne();
        Api.eventually().until(() -> api.get("/actuator/health").statusCode() == 200);
    }

    /** Makes the database refuse such blobs with that error, until the result is closed. */
    private AutoCloseable refuse(String condition, String error) {
        jdbc.execute("""
                CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
                AS $$ BEGIN RAISE 'the test refuses it' USING ERRCODE = '%s'; END $$;
                CREATE TRIGGER refuse BEFORE INSERT ON blob FOR EACH ROW WHEN (%s) EXECUTE FUNCTION refuse()""".formatted(error, condition));
        return () -> jdbc.execute("DROP FUNCTION refuse CASCADE");
    }
}
