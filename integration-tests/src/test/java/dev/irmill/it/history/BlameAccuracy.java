package dev.irmill.it.history;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.text.IrPrinter;
import dev.irmill.opt.PassList;
import dev.irmill.pipeline.input.InputLimits;
import dev.irmill.pipeline.input.InputSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Leaves each pass out of -O2 in turn and counts how often it is blamed; then checks that renaming changes nothing. */
record BlameAccuracy(Cli cli, Path scratch) {
    private static final double GOAL = 0.95;

    boolean measure(Path corpus) throws IOException {
        List<String> all = PassList.level(2).names();
        long base = compile(corpus, all);
        boolean held = true;
        for (int left = 0; left < all.size(); left++) {
            List<String> fewer = new ArrayList<>(all);
            String pass = fewer.remove(left).replaceFirst("<.*", "");
            List<String> blamed = Cli.column(cli.ask("compare", base, compile(corpus, fewer)), "firstDifferingPass");
            long right = blamed.stream().filter(pass::equals).count();
            System.out.printf(
                    "without step %2d, %-24s %5d of %5d functions blame it%n", left + 1, pass, right, blamed.size());
            held &= right >= GOAL * blamed.size();
        }
        JsonNode renamed = cli.ask("compare", base, compile(renamedCopy(corpus), all));
        System.out.printf(
                "with every value renamed, %d functions differ%n",
                renamed.path("items").size());
        return held && renamed.path("items").isEmpty();
    }

    private long compile(Path modules, List<String> passes) {
        return cli.ask("compile", modules, "--passes", String.join(",", passes), "--out", scratch.resolve("out"))
                .path("id")
                .asLong();
    }

    private Path renamedCopy(Path corpus) throws IOException {
        Path copy = scratch.resolve("renamed");
        InputSet.of(List.of(corpus), InputLimits.DEFAULT).forEach((member, content) -> {
            IrModule module = IrReader.read(content.readAllBytes(), Limits.DEFAULT, Job.UNLIMITED);
            module.definitions().forEach(BlameAccuracy::rename);
            Files.createDirectories(copy.resolve(member.name()).getParent());
            Files.write(copy.resolve(member.name()), IrPrinter.print(module));
        });
        return copy;
    }

    private static void rename(Function function) {
        int next = Integer.MAX_VALUE;
        for (Argument argument : function.arguments()) {
            argument.setName("renamed" + next--);
        }
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            block.setName("renamed" + next--);
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (!at.type().isVoid()) {
                    at.setName("renamed" + next--);
                }
            }
        }
    }
}
