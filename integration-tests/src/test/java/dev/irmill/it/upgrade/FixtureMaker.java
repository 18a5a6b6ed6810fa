package dev.irmill.it.upgrade;

import dev.irmill.cli.embedded.Ports;
import dev.irmill.cli.embedded.Postgres;
import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.pipeline.api.Batch;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Has a release compile the samples of its checkout, and keeps its database and answers. See {@link UpgradeIT}. */
public final class FixtureMaker {
    private static final String SHORT_LIST = "sroa,instcombine,simplifycfg";
    private static final List<String> FILTERS = List.of(
            "label=main",
            "state=failed",
            "kind=invalid-input",
            "target=amdgpu",
            "module=examples/*",
            "function=chain_length",
            "pass=inline",
            "pass=instcombine",
            "spills=true");

    private final Path checkout;
    private final Api api;
    private final List<Batch> batches = new ArrayList<>();

    private FixtureMaker(Path checkout, Api api) {
        this.checkout = checkout;
        this.api = api;
    }

    /** The arguments are the release's checkout, a {@code pg_dump} of its server's version, and the folder to write. */
    public static void main(String[] args) throws Exception {
        Path checkout = Path.of(args[0]).toAbsolutePath();
        Path data = Files.createTempDirectory("irmill-fixture");
        int port = Ports.free(1)[0];
        ProcessBuilder serve = new ProcessBuilder(
                checkout.resolve("irmill").toString(), "serve", "--port", "" + port, "--data", data.toString());
        Path llvm = Llvm.tool("opt").toRealPath().getParent();
        serve.environment().put("IRMILL_TOOLCHAINS_LLVM", llvm.toString());
        Process release = serve.inheritIO().start();
        try {
            Api api = new Api(URI.create("http://" + Ports.LOOPBACK + ":" + port), "");
            Api.eventually().until(() -> Files.exists(data.resolve("url")));
            FixtureMaker maker = new FixtureMaker(checkout, api);
            maker.compileBatches();
            JsonNode answers = maker.answers();
            new Fixture(maker.dumpAmidBatch(data.resolve("postgres"), args[1]), answers).writeTo(Path.of(args[2]));
        } finally {
            release.destroy();
            release.waitFor();
            FileSystemUtils.deleteRecursively(data);
        }
    }

    private Map<String, byte[]> samples() throws IOException {
        Map<String, byte[]> modules = new TreeMap<>();
        for (String name : List.of("examples/collatz.ll", "examples/hello.ll", "examples/stack-machine.ll")) {
            modules.put(name, Files.readAllBytes(checkout.resolve(name)));
        }
        modules.put("examples/primes.bc", bitcode(Files.readAllBytes(checkout.resolve("examples/primes.ll"))));
        Path spilling = checkout.resolve("compiler/x86/src/test/resources/programs/inverted-float-branch.ll");
        modules.put("spills \u00e9.ll", Files.readAllBytes(spilling));
        modules.put("gpu/saxpy.ll", kernel("saxpy"));
        modules.put("gpu/reduce.bc", bitcode(kernel("reduce")));
        modules.put("broken.ll", Programs.bytes("define i32 @f() {\n  ret i32 %missing\n}\n"));
        modules.put("README.txt", Programs.bytes("not a module"));
        return modules;
    }

    private static byte[] bitcode(byte[] text) {
        return Command.runWithInput(text, Llvm.tool("llvm-as"), "-o", "-")
                .succeeded()
                .output();
    }

    /** Read from standard input, so that the module names no file. */
    private byte[] kernel(String name) throws IOException {
        Path kernels = checkout.resolve("compiler/amdgpu/src/test/resources/kernels");
        List<Object> command = new ArrayList<>(List.of(Llvm.tool("clang"), "-I", kernels));
        command.addAll(List.of("-x", "cl", "-cl-std=CL2.0", "-cl-no-stdinc", "-nogpulib"));
        command.addAll(List.of("--target=amdgcn-amd-amdhsa", "-mcpu=gfx1100"));
        command.addAll(List.of("-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", "-"));
        return Command.runWithInput(Files.readAllBytes(kernels.resolve(name + ".cl")), command.toArray())
                .succeeded()
                .output();
    }

    private void compileBatches() throws IOException {
        Map<String, byte[]> modules = samples();
        batches.add(api.compile("label=main&emit=obj,asm", modules));
        batches.add(api.compile("label=again&emit=obj,asm", modules));
        batches.add(api.compile("label=few-passes&emit=obj,asm&passes=" + SHORT_LIST, modules));
        batches.add(api.compile("label=no-assembly&opt=1", modules));

        String collatz = new String(modules.get("examples/collatz.ll"), StandardCharsets.UTF_8);
        modules.put("examples/collatz.ll", Programs.bytes(collatz.replace("mul i64 %n, 3", "mul i64 %n, 5")));
        batches.add(api.compile("label=edited&emit=obj,asm", modules));

        modules.keySet().removeIf(name -> !name.startsWith("examples/"));
        batches.add(api.compile("label=llvm&toolchain=llvm", modules));
        Batch retry = Api.batchOf(api.send(api.post("/api/v1/batches/1/retry", new byte[0])), 202);
        batches.add(api.awaitEnd(retry.id()));
    }

    private JsonNode answers() {
        List<String> routes = new ArrayList<>();
        batches.forEach(batch -> routes.addAll(routesOf(batch)));
        routes.addAll(searches());
        routes.add("/compare?base=1&head=2&limit=1000");
        routes.add("/compare?base=1&head=3&limit=1000");
        routes.add("/compare?base=3&head=4&limit=1000");
        routes.add("/compare?base=1&head=5&limit=1000");
        ObjectNode answers = JsonMapper.shared().createObjectNode();
        routes.forEach(route -> answers.set(route, Answers.ask(api, route)));
        return answers;
    }

    private List<String> routesOf(Batch batch) {
        String path = "/batches/" + batch.id();
        List<String> routes = new ArrayList<>(List.of(path, path + "/modules", path + "/failures"));
        routes.add(path + "/passes?limit=1000");
        routes.add(path + "/artifacts?emit=obj,asm,ll,log");
        for (JsonNode module : Answers.ask(api, path + "/modules").path("items")) {
            String modulePath = "/modules/" + module.path("id").asLong();
            routes.add(modulePath);
            routes.add(modulePath + "/functions");
            module.path("artifacts").forEach(kind -> routes.add(modulePath + "/artifacts/" + kind.asString()));
        }
        return routes;
    }

    /** Each leaves out what is submitted later, as the unfinished batch is. */
    private List<String> searches() {
        String earlier = "limit=1000&until=" + Instant.now();
        List<String> filters = new ArrayList<>(FILTERS);
        for (JsonNode pass : Answers.ask(api, "/batches/1/passes?limit=1000").path("items")) {
            pass.path("rules").propertyNames().stream().limit(2).forEach(rule -> filters.add("rule=" + rule));
        }
        List<String> routes = new ArrayList<>();
        routes.add("/batches?" + earlier);
        routes.add("/history?module=gpu/saxpy.ll&" + earlier);
        routes.add("/history?module=examples/collatz.ll&function=chain_length&" + earlier);
        routes.add("/export?rows=modules&format=jsonl&batch=1");
        routes.add("/export?rows=functions&format=jsonl&batch=1");
        for (String filter : filters) {
            routes.add("/modules?" + filter + "&" + earlier);
            routes.add("/functions?" + filter + "&" + earlier);
        }
        return routes;
    }

    /** A lock keeps the store from recording results, so the dump has a batch whose modules are on the bus. */
    private String dumpAmidBatch(Path postgres, String pgDump) throws IOException, SQLException {
        int port = Integer.parseInt(
                Files.readAllLines(postgres.resolve("data/postmaster.pid")).get(3));
        String password = Files.readString(postgres.resolve("password"));
        try (Connection database = DriverManager.getConnection(Postgres.url(port), Postgres.USER, password);
                Statement statement = database.createStatement()) {
            database.setAutoCommit(false);
            statement.execute("LOCK TABLE stage_result IN EXCLUSIVE MODE");
            api.submit("label=" + Fixture.UNFINISHED + "&cache=false", samples());
            Api.eventually()
                    .until(() -> statement
                            .executeQuery("SELECT FROM outbox WHERE sent_at IS NOT NULL")
                            .next());

            String url = "postgresql://%s:%s@%s:%d/postgres".formatted(Postgres.USER, password, Ports.LOOPBACK, port);
            // The lines with a backslash are commands for psql.
            return Command.run(pgDump, "--inserts", "--no-owner", url)
                    .succeeded()
                    .text()
                    .lines()
                    .filter(line -> !line.startsWith("\\"))
                    .collect(Collectors.joining("\n"));
        }
    }
}
