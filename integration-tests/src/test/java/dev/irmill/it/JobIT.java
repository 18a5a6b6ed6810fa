package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.irmill.ir.CompileException;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.it.support.SlowReplay;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.bus.Bus;
import dev.irmill.pipeline.inspect.ReplayJob;
import dev.irmill.pipeline.inspect.SourceJob;
import dev.irmill.pipeline.job.JobClient;
import dev.irmill.pipeline.job.JobRequest;
import dev.irmill.pipeline.job.JobTable;
import dev.irmill.pipeline.service.Roster;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Replays and other jobs, which run on workers for as long as somebody waits. */
@ExtendWith(SharedSystem.Resolver.class)
class JobIT {
    private final SharedSystem system;
    private final Api api;

    @TempDir
    private Path signals;

    JobIT(SharedSystem system) {
        this.system = system;
        this.api = system.api();
    }

    @AfterEach
    void noJobIsLeft() {
        Api.eventually().atMost(Duration.ofMinutes(1)).until(() -> jobs() == 0);
    }

    private int jobs() {
        return system.jdbc().queryForObject("SELECT count(*) FROM job", Integer.class);
    }

    @Test
    void anAbandonedReplayStops() throws IOException {
        SlowReplay replay = SlowReplay.prepare(api, signals);
        double cancelled = api.metric(SlowReplay.CANCELLED);
        ProcessHandle program;
        try (Socket unused = replay.request()) {
            program = replay.awaitProgram();
        }

        // Well before the deadline would stop it.
        Api.eventually().atMost(Duration.ofMinutes(1)).until(() -> !program.isAlive());

        Api.eventually().until(() -> api.metric(SlowReplay.CANCELLED) == cancelled + 1);
    }

    @Test
    void aClientThatSendsItsNextRequestEarlyHasNotLeft() throws IOException {
        SlowReplay replay = SlowReplay.prepare(api, signals);
        try (Socket client = replay.request()) {
            replay.awaitProgram();

            replay.send(client, "/api/v1/modules/" + replay.module(), "close");
            replay.letGo();

            assertThat(new String(client.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .containsSubsequence("HTTP/1.1 200", "\"steps\"", "HTTP/1.1 200", "\"name\":\"a.ll\"");
        }
    }

    @Test
    void waitingReplaysDoNotTakeAllOfTheServersThreads() throws IOException {
        SlowReplay replay = SlowReplay.prepare(api, signals);
        List<Socket> clients = new ArrayList<>();
        try {
            while (clients.size() < 32) {
                clients.add(replay.request());
            }
            Api.eventually().until(() -> jobs() == clients.size());

            var refusal = api.get("/api/v1/modules/" + replay.module() + "/replay?function=f");

            assertThat(refusal.statusCode()).isEqualTo(503);
            assertThat(Api.text(refusal)).contains("waiting for workers");
        } finally {
            for (Socket client : clients) {
                client.close();
            }
        }
    }

    @Test
    void aJobEndsAtItsDeadline() throws IOException {
        SlowReplay replay = SlowReplay.prepare(api, signals);
        Hash source = Hash.of(api.get("/api/v1/modules/" + replay.module() + "/artifacts/source")
                .body());
        CompileOptions options = CompileOptions.of(Map.of("emit", "ll", "toolchain", "fake"));
        var request = ReplayJob.request(source, new ReplayJob.Question("f", options, ""));

        assertThatThrownBy(() -> ask(request, Duration.ofSeconds(8), Long.MAX_VALUE))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("time limit");
    }

    @Test
    void anAnswerThatTheStoreHasNoRoomForStaysOnTheWorker() {
        byte[] source = Programs.program(Programs.newSeed(), 3);
        api.compile("", Map.of("a.ll", source));

        assertThatThrownBy(() -> ask(SourceJob.request(Hash.of(source)), Api.PATIENCE, 100))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("allows it to open 100");
    }

    @Test
    void aToolchainsReplayNamesItsPasses() {
        Llvm.tool("opt");
        long batch = api.compile("toolchain=llvm&emit=ll&passes=sroa,adce", Programs.programs(1, 2))
                .id();

        var replay = api.get("/api/v1/modules/" + SlowReplay.moduleOf(api, batch) + "/replay?function=mix1");

        assertThat(Api.text(replay)).contains("\"pass\":\"SROAPass\"", "\"buildChanged\":false", "phi");
    }

    private <Q, A> A ask(JobRequest<Q, A> request, Duration timeLimit, long maxAnswerBytes) {
        JobTable table = new JobTable(system.jdbc());
        return new JobClient(table, system.bean(Bus.class), system.bean(Roster.class), maxAnswerBytes)
                .ask(request, timeLimit, () -> true);
    }
}
