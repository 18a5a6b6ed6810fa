package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.cli.embedded.DataFolder;
import dev.irmill.cli.embedded.Embedded;
import dev.irmill.cli.embedded.Ports;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLogJson;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SlowReplay;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.worker.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

/** The embedded pipeline, as a command and then as {@code irmill serve} runs it, across restarts. */
class RestartIT {
    @Test
    void resultsSurviveARestartAndUnfinishedWorkResumes(@TempDir Path folder) throws Exception {
        Path data = folder.resolve("the data of irmill");
        int seed = Programs.newSeed();
        Map<String, byte[]> program = Map.of("dir/main.ll", Programs.program(seed, 3));
        Map<String, byte[]> later = Programs.programs(5, 2);
        Map<String, byte[]> wide = Map.of("wide.ll", Programs.bytes("@g = global i128 1\n"));
        Batch first;
        Batch interrupted;
        Map<String, byte[]> artifacts;

        try (Embedded system = Embedded.startForCommand(data, false)) {
            Api api = new Api(system.url(), "");
            assertThat(api.get("/api/v1/batches").statusCode()).isEqualTo(200);
            assertThat(data.resolve("kafka")).as("a query needs no broker").doesNotExist();
            assertThat(DataFolder.runningOn(data)).contains(system.url());
            assertThatThrownBy(() -> Embedded.start(data, Ports.LOOPBACK, 0).close())
                    .isInstanceOf(DataFolder.InUseException.class);
            assertThat(system.bean(JdbcTemplate.class)
                            .queryForList(
                                    "SELECT setting FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit')",
                                    String.class))
                    .containsExactly("on", "on");

            assertThat(api.compile("", wide).counts().succeeded()).isOne();
            first = api.compile("label=before", program);
            artifacts = api.artifacts(first.id(), "obj,ll,log");
            assertThat(artifacts).containsOnlyKeys("dir/main.o", "dir/main.ll", "dir/main.passes.jsonl");
            assertThat(Programs.linkAndRun(artifacts.get("dir/main.o"), folder)).isEqualTo(Programs.outputOf(seed));
            assertThat(PassLogJson.read(artifacts.get("dir/main.passes.jsonl")))
                    .anyMatch(entry ->
                            entry.function().equals("mix0") && entry.pass().equals("sroa"))
                    .anyMatch(entry -> entry.step() >= PassEntry.BACK_END);

            // With no worker left, this batch gets as far as the bus, whose records the restart throws away.
            system.bean(Worker.class).stop();
            interrupted = api.submit("", later);
            JdbcTemplate jdbc = system.bean(JdbcTemplate.class);
            Api.eventually().until(() -> jdbc.queryForObject("SELECT count(sent_at) FROM outbox", Integer.class) == 5);
        }
        assertThat(DataFolder.runningOn(data)).isEmpty();
        assertThat(data.resolve("postgres/data/postmaster.pid")).doesNotExist();

        // A user's own files may have joined irmill's, and the first release left an existing folder open to all.
        Path note = Files.writeString(data.resolve("note.txt"), "mine");
        Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("rwxr-xr-x"));

        // Even a command that only asks takes up what is unfinished.
        try (Embedded system = Embedded.startForCommand(data, false)) {
            Api api = new Api(system.url(), "");
            assertThat(note).hasContent("mine");
            assertThat(Files.getPosixFilePermissions(data)).doesNotContain(PosixFilePermission.OTHERS_READ);
            assertThat(api.batch(first.id())).isEqualTo(first);
            Local.assertSameFiles(api.artifacts(first.id(), "obj,ll,log"), artifacts);
            Local.assertSameAsLocal(api, api.awaitEnd(interrupted.id()), later);
            assertThat(api.compile("", program).counts().cached()).isOne();
        }

        try (Embedded system = Embedded.startForCommand(data, false)) {
            Api api = new Api(system.url(), "");
            String replay = "/api/v1/modules/" + SlowReplay.moduleOf(api, first.id()) + "/replay?function=mix0";
            assertThat(Api.text(api.get(replay))).as("a job calls the workers").contains("sroa");
        }

        try (Embedded system = Embedded.start(data, Ports.LOOPBACK, 0, Map.of("irmill.limits.integer-bits", "64"))) {
            assertThat(new Api(system.url(), "").compile("", wide).counts().failed())
                    .as("past the new limit, although it is in the cache")
                    .isOne();
        }
    }
}
