package dev.irmill.it.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A comparison of more modules than the store takes in at once. Every third grows, by one to four instructions. */
@ExtendWith(SharedSystem.Resolver.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ComparisonIT {
    private static final int MODULES = 600;

    private final Cli cli;
    private final long head;
    private final String route;

    ComparisonIT(SharedSystem system) {
        Map<String, byte[]> before = new TreeMap<>();
        Map<String, byte[]> after = new TreeMap<>();
        for (int i = 0; i < MODULES; i++) {
            before.put(nameOf(i), function("f", 0));
            after.put(nameOf(i), function("f", growthOf(i)));
        }
        before.put("a-fixed.ll", Programs.bytes("define"));
        after.put("a-fixed.ll", function("f", 0));
        before.put("z-broken.ll", function("f", 0));
        after.put("z-broken.ll", Programs.bytes("define"));
        before.put("renamed.ll", function("old", 0));
        after.put("renamed.ll", function("new", 0));
        before.put("dropped.ll", function("f", 0));

        after.put("added.ll", Programs.bytes("define"));
        before.put("failing.ll", Programs.bytes("define"));
        after.put("failing.ll", Programs.bytes("define i32 @f() {\n  ret i32 %x\n}\n"));
        Api api = system.api();
        long base = api.compile("opt=0", before).id();
        this.head = api.compile("opt=0", after).id();
        this.cli = new Cli(api);
        this.route = "/compare?base=" + base + "&head=" + head;
    }

    private static String nameOf(int module) {
        return "m" + (1_000 + module) + ".ll";
    }

    private static int growthOf(int module) {
        return module % 3 == 0 ? 1 + module % 4 : 0;
    }

    private static byte[] function(String name, int stores) {
        String body = "  store volatile i32 1, ptr %p\n".repeat(stores);
        return Programs.bytes("define void @" + name + "(ptr %p) {\n" + body + "  ret void\n}\n");
    }

    @Test
    void countsAndTotalsCoverEveryPart() {
        JsonNode comparison = cli.get(route);

        assertThat(comparison.at("/modules/compared").asInt()).isEqualTo(MODULES + 1);
        assertThat(comparison.at("/modules/differing").asInt()).isEqualTo(MODULES / 3 + 1);
        assertThat(comparison.at("/modules/onlyInBase").asInt()).isOne();
        assertThat(comparison.at("/modules/newlyFixed").findValuesAsString("module"))
                .containsExactly("a-fixed.ll");
        assertThat(comparison.at("/modules/newlyFailing").findValuesAsString("module"))
                .containsExactly("z-broken.ll", "added.ll");
        assertThat(comparison.at("/modules/failingDifferently").findValuesAsString("module"))
                .containsExactly("failing.ll");
        assertThat(comparison.at("/modules/added").findValuesAsString("module")).containsExactly("added.ll");
        assertThat(comparison.at("/modules/removed").findValuesAsString("module"))
                .containsExactly("dropped.ll");
        assertThat(comparison.at("/totals/instructions/base").asInt()).isEqualTo(MODULES + 1);
        assertThat(comparison.at("/totals/instructions/head").asInt()).isEqualTo(MODULES + 1 + 500);
        assertThat(comparison.path("groups")).hasSize(1);
        assertThat(comparison.at("/groups/0/count").asInt()).isEqualTo(MODULES / 3 + 2);
        assertThat(comparison.at("/groups/0/instructionsDelta").asInt()).isEqualTo(500);
        assertThat(comparison.at("/groups/0/example/module").asString()).isEqualTo(nameOf(0));
    }

    @Test
    void pagesGiveTheLargestChangesFirstAndEqualOnesByName() {
        List<String> expected = new ArrayList<>();
        for (int growth = 4; growth > 0; growth--) {
            for (int i = 0; i < MODULES; i++) {
                if (growthOf(i) == growth) {
                    expected.add(nameOf(i));
                }
            }
        }

        List<String> paged = new ArrayList<>();
        for (String after = ""; after != null; ) {
            JsonNode page = cli.get(route + "&module=m*&limit=64&after=" + after);
            paged.addAll(Cli.column(page, "module"));
            after = page.path("next").stringValue(null);
        }

        assertThat(paged).isEqualTo(expected);
    }

    @Test
    void aChangeHasTheFiguresThatASearchGivesAndNoneWhereTheFunctionIsMissing() {
        JsonNode added = cli.get(route + "&function=new").at("/items/0");
        JsonNode found = cli.get("/functions?function=new&batch=" + head).at("/items/0");

        assertThat(added.path("head")).isInstanceOf(ObjectNode.class).isEqualTo(found.path("figures"));
        assertThat(added.hasNonNull("base")).isFalse();
        assertThat(added.path("codeSizeDelta").asInt()).isPositive();
        assertThat(cli.get(route + "&function=old")
                        .at("/items/0/instructionsDelta")
                        .asInt())
                .isEqualTo(-1);
    }
}
