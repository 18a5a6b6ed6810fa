package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.frontend.FrontendStage;
import dev.irmill.ir.io.Limits;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import dev.irmill.midend.MidendStage;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.service.Roster;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which stages a batch may skip. */
@ExtendWith(SharedSystem.Resolver.class)
class CacheIT {
    private static final int MODULES = 3;

    private final SharedSystem system;
    private final Api api;
    private final Map<String, byte[]> modules = Programs.programs(MODULES, 4);

    CacheIT(SharedSystem system) {
        this.system = system;
        this.api = system.api();
    }

    @ParameterizedTest
    @CsvSource({
        "emit=obj,                       0, 0, 0",
        "emit=ll,                        0, 0, 0",
        "emit=asm,                       0, 0, 1",
        "mcpu=x86-64-v2,                 1, 1, 1",
        "function-sections=true,         0, 0, 1",
        "passes=sroa,                    0, 1, 1",
        "opt=0,                          0, 1, 1",
        "prove=true,                     0, 1, 1",
        "cache=false,                    1, 1, 1"
    })
    void onlyTheStagesWhoseOptionsChangedRunAgain(String query, int frontend, int midend, int backend) {
        api.compile("", modules);
        List<Double> before = runs();

        Batch again = api.compile(query, modules);

        assertThat(runs())
                .containsExactly(
                        before.get(0) + frontend * MODULES,
                        before.get(1) + midend * MODULES,
                        before.get(2) + backend * MODULES);
        assertThat(again.counts().cached()).isEqualTo(frontend + midend + backend == 0 ? MODULES : 0);
        Local.assertSameAsLocal(api, again, modules);
    }

    private List<Double> runs() {
        return Stream.of("frontend", "midend", "backend-x86")
                .map(system::runsOf)
                .toList();
    }

    @Test
    void resultsRecordTheBuildThatMadeThem() {
        Object result = system.module(api.compile("", modules).id(), "m0.ll").get("midend_result");

        assertThat(system.jdbc().queryForObject("SELECT build FROM stage_result WHERE id = ?", String.class, result))
                .isEqualTo(new MidendStage(Limits.DEFAULT).build());
    }

    /** The roster's newest front end decides the key, as it does when one is restarted with other limits. */
    @Test
    void aFrontEndWithOtherLimitsSeesModulesThatTheMidEndHasCached() {
        api.compile("emit=ll", modules);
        List<Double> before = runs();
        Roster roster = system.bean(Roster.class);
        UUID stricter = UUID.randomUUID();
        roster.sign(stricter, List.of(new FrontendStage(new Limits(1_000, 4, 8))), 1);
        Batch again;
        try {
            again = api.compile("emit=ll", modules);
        } finally {
            roster.leave(stricter);
        }

        assertThat(runs()).containsExactly(before.get(0) + MODULES, before.get(1), before.get(2));
        assertThat(again.counts().cached()).isZero();
        Local.assertSameAsLocal(api, again, modules);
    }

    @Test
    void nativeIsRefusedSinceAServiceCannotKnowIt() {
        HttpResponse<byte[]> answer = api.send(api.post("/api/v1/batches?mcpu=native", Api.tar(modules)));

        assertThat(answer.statusCode()).isEqualTo(400);
        assertThat(Api.text(answer)).contains("mcpu=native", "your own machine");
    }
}
