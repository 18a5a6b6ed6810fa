package dev.irmill.it.history;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import tools.jackson.databind.JsonNode;

/** Times queries over HTTP, each with changing parameters, and comparisons that have not been made before. */
record QueryTimes(Cli cli, LargeHistory history) {
    private static final int WARM_UP = 20;
    private static final int RUNS = 100;
    private static final double QUERY_GOAL_MILLIS = 200;
    private static final double COMPARISON_GOAL_MILLIS = 1_000;
    private static final int COMPARISONS = 5;

    private static final List<String> QUERIES = List.of(
            "/batches",
            "/batches/{batch}/modules",
            "/batches/{batch}/modules?state=failed",
            "/modules",
            "/modules?label={label}",
            "/modules?since=7d&kind=unsupported",
            "/modules?target=amdgpu",
            "/modules?module={project}/*",
            "/modules?pass=instcombine",
            "/modules?function={function}",
            "/modules?function={rare}",
            "/functions?rule=promote-alloca&since=7d",
            "/functions?rule=never-fired",
            "/functions?spills=true",
            "/history?module={project}/{module}",
            "/history?module={project}/{module}&function={function}");

    boolean measure() {
        SplittableRandom random = new SplittableRandom(1);
        boolean held = true;
        System.out.printf("%-58s %6s %8s %8s%n", "query", "items", "p50 ms", "p95 ms");
        for (String query : QUERIES) {
            double[] millis = new double[RUNS];
            int items = 0;
            for (int run = -WARM_UP; run < RUNS; run++) {
                String route = fill(query, random);
                long start = System.nanoTime();
                items = Math.max(items, cli.get(route).path("items").size());
                millis[Math.max(0, run)] = (System.nanoTime() - start) / 1e6;
            }
            Arrays.sort(millis);
            System.out.printf("%-58s %6d %8.1f %8.1f%n", query, items, millis[RUNS / 2], millis[RUNS * 95 / 100]);
            held &= millis[RUNS * 95 / 100] < QUERY_GOAL_MILLIS;
        }
        List<Long> batches = history.batches();
        int similar = Math.min(LargeHistory.SIMILAR_BATCHES, batches.size());
        held &= medianComparison(batches.subList(0, similar)) < COMPARISON_GOAL_MILLIS;
        if (batches.size() > similar + 1) {
            held &= medianComparison(batches.subList(similar, batches.size())) < COMPARISON_GOAL_MILLIS;
        }
        return held;
    }

    private String fill(String query, SplittableRandom random) {
        int batch = random.nextInt(history.batches().size());
        int module = random.nextInt(1, history.modules());
        return query.replace("{batch}", history.batches().get(batch).toString())
                .replace("{label}", "night" + batch)
                .replace("{project}", "project" + module / 100)
                .replace("{module}", "m" + module + ".ll")
                .replace("{function}", "t" + module % LargeHistory.TEMPLATES + "_1")
                .replace("{rare}", "t" + LargeHistory.TEMPLATES + "_1");
    }

    private double medianComparison(List<Long> batches) {
        double[] millis = new double[Math.min(COMPARISONS, batches.size() - 1)];
        for (int i = 0; i < millis.length; i++) {
            long start = System.nanoTime();
            JsonNode page = cli.get("/compare?base=" + batches.get(i) + "&head=" + batches.get(i + 1));
            millis[i] = (System.nanoTime() - start) / 1e6;
            System.out.printf(
                    "first page of a comparison of %,d modules, %,d functions differing: %.0f ms%n",
                    history.modules(), page.path("functionsDiffering").asLong(), millis[i]);
        }
        Arrays.sort(millis);
        return millis[millis.length / 2];
    }
}
