package dev.irmill.it.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.SharedSystem;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/**
 * Makes one random change of each kind to random modules, and also renames all that can be renamed. The comparison and
 * its diff must show that change and nothing else.
 */
@ExtendWith(SharedSystem.Resolver.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MutationIT {
    private static final int SEEDS = Integer.getInteger("irmill.seeds", 5);

    private final Cli cli;
    private final String sides;
    private final JsonNode comparison;
    private final Map<String, Mutation.Expected> expected = new HashMap<>();

    MutationIT(SharedSystem system) {
        Map<String, byte[]> before = new TreeMap<>();
        Map<String, byte[]> after = new TreeMap<>();
        for (Mutation mutation : Mutation.values()) {
            for (int round = 0; round < SEEDS; round++) {
                long seed = 1_000L * round + mutation.ordinal();
                RandomModule module = new RandomModule(seed);
                before.put(nameOf(mutation, round), module.print(seed));
                expected.put(nameOf(mutation, round), mutation.applyTo(module));
                after.put(nameOf(mutation, round), module.print(~seed));
            }
        }
        long base = system.api().compile("opt=0&emit=ll", before).id();
        long head = system.api().compile("opt=0&emit=ll", after).id();
        cli = new Cli(system.api());
        sides = "?base=" + base + "&head=" + head;
        comparison = cli.ask("compare", base, head);
        assertThat(comparison.at("/modules/compared").asInt())
                .as("%s", cli.get("/batches/" + head + "/failures"))
                .isEqualTo(before.size());
    }

    private static String nameOf(Mutation mutation, int round) {
        return mutation + "/" + round + ".ll";
    }

    @ParameterizedTest
    @EnumSource
    void showsExactlyThatChange(Mutation mutation) {
        for (int round = 0; round < SEEDS; round++) {
            String module = nameOf(mutation, round);
            Mutation.Expected change = expected.get(module);
            List<String> listed = Stream.concat(
                            namesIn("items", "function", module), namesIn("globals", "name", module))
                    .toList();
            if (change == null) {
                assertThat(listed).as(module).isEmpty();
                assertThat(diff(module, "f0") + diff(module, "table")).isEmpty();
                continue;
            }
            assertThat(listed).as(module).singleElement().asString().matches(change.name());
            String diff = diff(module, listed.get(0));
            assertThat(diff.lines().filter(line -> line.matches("[-+].*")).map(RandomModule::blank))
                    .as("%s, whose diff is%n%s", module, diff)
                    .containsExactlyInAnyOrderElementsOf(change.lines());
        }
    }

    private Stream<String> namesIn(String list, String field, String module) {
        return comparison
                .path(list)
                .valueStream()
                .filter(item -> item.path("module").asString().equals(module))
                .map(item -> item.path(field).asString());
    }

    private String diff(String module, String name) {
        return cli.get("/diff" + sides + "&module=" + module + "&function="
                        + URLEncoder.encode(name, StandardCharsets.UTF_8))
                .path("ll")
                .asString();
    }
}
