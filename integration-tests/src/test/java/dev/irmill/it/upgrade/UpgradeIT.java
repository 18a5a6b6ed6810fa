package dev.irmill.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.cli.embedded.Embedded;
import dev.irmill.cli.embedded.Ports;
import dev.irmill.cli.embedded.Postgres;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Local;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.pipeline.api.Page;
import dev.irmill.pipeline.summary.PassTotal;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A database that a release wrote opens whole, and gives the answers that the release gave.
 *
 * <p>The fixture is never made again or edited: it stands for what users have. {@link FixtureMaker} made it by driving
 * {@code irmill serve} in a checkout of the release, with LLVM 22 installed. For a new release, after a build:
 *
 * <pre>
 * cd integration-tests
 * java -cp "target/test-classes:$(cat target/classpath)" dev.irmill.it.upgrade.FixtureMaker \
 *     CHECKOUT PG_DUMP src/test/resources/releases/COMMIT
 * </pre>
 */
class UpgradeIT {
    private static final String RELEASE = "645e541";

    /** In a diff, any line that is added or removed, but for the assembler's directives. */
    private static final Pattern CHANGED_LINE = Pattern.compile("(?m)^[-+](?!\\s*\\.)");

    @TempDir
    private static Path data;

    private static Fixture fixture;
    private static Embedded system;
    private static Api api;

    @BeforeAll
    static void openTheReleasedFolder() throws IOException {
        fixture = Fixture.ofRelease(RELEASE);
        Files.createFile(data.resolve("owner.lock"));
        Files.createFile(data.resolve("irmill.log"));
        Path postgres = data.resolve("postgres");
        int port = Ports.free(1)[0];
        try (Postgres unused = Postgres.start(postgres, port)) {
            var database = new DriverManagerDataSource(Postgres.url(port), Postgres.USER, Postgres.password(postgres));
            new JdbcTemplate(database).execute(fixture.database());
        }
        system = Embedded.start(data, Ports.LOOPBACK, 0);
        api = new Api(system.url(), "");
    }

    @AfterAll
    static void stop() {
        if (system != null) {
            system.close();
        }
    }

    @Test
    void artifactsSearchesAndComparisonsAreThoseOfTheRelease() {
        List<String> changes = new ArrayList<>();

        fixture.answers()
                .forEachEntry((route, released) -> changes.addAll(
                        Answers.changes(withOneBranchFolder(route, released), Answers.ask(api, route), route)));

        assertThat(fixture.answers().size()).isGreaterThan(300);
        assertThat(changes).isEmpty();
    }

    /** The release had a name for each target's branch folder. A batch's two totals are now one. */
    private static JsonNode withOneBranchFolder(String route, JsonNode released) {
        JsonNode renamed =
                JsonMapper.shared().readTree(released.toString().replace("\"branch-folding\"", "\"branch-folder\""));
        if (!route.contains("/passes")) {
            return renamed;
        }
        PassTotal.Sums sums = new PassTotal.Sums();
        renamed.path("items").forEach(total -> sums.add(JsonMapper.shared().treeToValue(total, PassTotal.class)));
        List<PassTotal> slowestFirst = sums.toList().stream()
                .sorted(Comparator.comparingLong(PassTotal::nanos).reversed())
                .toList();
        return JsonMapper.shared().readTree(JsonMapper.shared().writeValueAsString(new Page<>(slowestFirst, null)));
    }

    @Test
    void aReleasedKernelAnswersToBranchFolder() {
        JsonNode found = Answers.ask(api, "/functions?batch=1&target=amdgpu&pass=branch-folder")
                .path("items");

        assertThat(found)
                .isNotEmpty()
                .isEqualTo(Answers.ask(api, "/functions?batch=1&target=amdgpu&pass=branch-folding")
                        .path("items"));
        JsonNode kernel = found.get(0);
        JsonNode view = Answers.ask(
                api,
                "/modules/%s/function?name=%s"
                        .formatted(
                                kernel.path("moduleId"), kernel.path("function").asString()));
        assertThat(view.path("log").findValuesAsString("pass"))
                .contains("branch-folder")
                .doesNotContain("branch-folding");
    }

    /** The compiler moves on, so some functions may differ. But those must be the ones whose IR or code does. */
    @Test
    void theSameIrComparesEqualBetweenTheReleaseAndThisBuild() {
        Map<String, byte[]> sources = sourcesOf(1);
        long again = api.compile("label=upgraded&emit=obj,asm", sources).id();

        JsonNode comparison = Answers.ask(api, "/compare?limit=1000&base=1&head=" + again);

        assertThat(comparison.at("/modules/compared").asInt()).isEqualTo(7);
        assertThat(comparison.findValuesAsString("firstDifferingPass")).doesNotContain("input");
        Set<String> listed = new HashSet<>();
        comparison.path("items").forEach(change -> listed.add(placeOf(change)));
        assertThat(listed).doesNotContain("module=examples%2Fhello.ll&function=main");
        for (JsonNode function :
                Answers.ask(api, "/functions?limit=1000&batch=1").path("items")) {
            if (!function.path("deleted").asBoolean()) {
                JsonNode diff = Answers.ask(api, "/diff?base=1&head=" + again + "&" + placeOf(function));
                String changes = diff.path("ll").asString() + diff.path("asm").asString("");
                assertThat(listed.contains(placeOf(function)))
                        .as("whether %s is listed; its diff is%n%s", placeOf(function), changes)
                        .isEqualTo(CHANGED_LINE.matcher(changes).find());
            }
        }
    }

    private static String placeOf(JsonNode function) {
        return "module=" + URLEncoder.encode(function.path("module").asString(), StandardCharsets.UTF_8) + "&function="
                + function.path("function").asString();
    }

    private static Map<String, byte[]> sourcesOf(long batch) {
        Map<String, byte[]> sources = new TreeMap<>();
        for (JsonNode module :
                Answers.ask(api, "/batches/" + batch + "/modules").path("items")) {
            String source = "/api/v1/modules/" + module.path("id").asLong() + "/artifacts/source";
            sources.put(module.path("name").asString(), api.get(source).body());
        }
        return sources;
    }

    @Test
    void theUnfinishedBatchEndsWithTheBytesOfLocal() {
        long id = Answers.ask(api, "/batches?label=" + Fixture.UNFINISHED)
                .requiredAt("/items/0/id")
                .asLong();

        Batch batch = api.awaitEnd(id);

        assertThat(batch.counts()).isEqualTo(new Batch.Counts(8, 0, 7, 1, 0, 0));
        Local.assertSameAsLocal(api, batch, sourcesOf(id));
    }

    /** These are made anew, so their text may differ from the release's. */
    @Test
    void aReleasedModuleIsShownReplayedAndDiffed() {
        String module = "/modules/"
                + Answers.ask(api, "/modules?batch=1&module=examples/collatz.ll")
                        .requiredAt("/items/0/id")
                        .asLong();

        JsonNode view = Answers.ask(api, module + "/function?name=chain_length");
        JsonNode replay = Answers.ask(api, module + "/replay?function=chain_length");
        JsonNode diff = Answers.ask(api, "/diff?base=1&head=5&module=examples/collatz.ll&function=chain_length");

        assertThat(view.path("source").asString()).contains("call i64 @successor");
        assertThat(view.path("ll").asString()).contains("@chain_length").doesNotContain("@successor");
        assertThat(view.path("asm").asString()).contains("ret");
        assertThat(replay.path("steps").findValuesAsString("pass"))
                .startsWith("input")
                .contains("inline");
        assertThat(diff.path("ll").asString()).containsPattern("(?m)^\\+.*mul i64 .*, 5");
        assertThat(diff.path("asm").asString()).startsWith("@@");
    }
}
