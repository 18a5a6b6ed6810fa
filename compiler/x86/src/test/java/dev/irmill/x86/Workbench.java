package dev.irmill.x86;

import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.pass.MachinePass;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Tracing;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Compiles, links and runs programs in one test's folder. */
record Workbench(Path folder) {
    static final Tracing VERIFYING = new Tracing(true, Tracing.NO_LIMIT, null);

    /** The back end, with one more pass after the one of this name. */
    static X86Backend withPassAfter(String name, java.util.function.Consumer<X86Unit> pass) {
        List<MachinePass<X86Unit>> passes = new ArrayList<>(X86Passes.TABLE);
        int position = passes.stream().map(MachinePass::name).toList().indexOf(name);
        passes.add(position + 1, MachinePass.required("added", pass));
        return new X86Backend(passes);
    }

    /** Its code must be just as right. */
    static X86Backend withoutAnnotations() {
        return withPassAfter("select", unit -> unit.code().stripAnnotations());
    }

    static Path resource(String name) {
        try {
            return Path.of(Workbench.class.getResource("/" + name).toURI());
        } catch (URISyntaxException e) {
            throw new AssertionError(e);
        }
    }

    static Artifacts compile(IrModule module, int level, boolean positionIndependent, PassLog log) {
        CodegenOptions options = new CodegenOptions(level, "", positionIndependent, true, true);
        return new X86Backend().compile(module, options, log, Job.UNLIMITED, VERIFYING);
    }

    static Artifacts compile(String ir, int level) {
        return compile(IrReader.parse(ir), level, true, new PassLog());
    }

    /** The assembly text, with spaces for tabs and without what is there for the unwinder. */
    static String instructionsOf(Artifacts artifacts) {
        return new String(artifacts.assembly(), StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.strip().startsWith(".cfi") && !line.startsWith(".Lfunc"))
                .map(line -> line.replace('\t', ' '))
                .collect(Collectors.joining("\n"));
    }

    /** The IR of a file: itself, or what clang makes of it. */
    static String irOf(Path source, String... clangFlags) throws IOException {
        if (source.toString().endsWith(".ll")) {
            return Files.readString(source);
        }
        List<Object> words = new ArrayList<>(List.of(Llvm.tool("clang"), "-S", "-emit-llvm", "-w", "-o", "-", source));
        words.add(source.toString().endsWith(".cpp") ? "-std=c++14" : "-std=gnu11");
        words.addAll(List.of("-fstack-protector", "-fstack-clash-protection"));
        words.addAll(List.of(clangFlags));
        return Command.run(words.toArray()).succeeded().text();
    }

    Path write(String name, byte[] contents) throws IOException {
        return Files.write(folder.resolve(name), contents);
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    /** The object that the GNU assembler makes of the assembly text. */
    Path assemble(String name, Artifacts artifacts) throws IOException {
        Path object = folder.resolve(name + ".o");
        Command.run("as", "--fatal-warnings", "-o", object, write(name + ".s", artifacts.assembly()))
                .succeeded();
        return object;
    }

    Path compileWithLlvm(String name, String ir) throws IOException {
        Path object = folder.resolve(name + ".o");
        Path source = write(name + ".ll", ir);
        Command.run(Llvm.tool("llc"), "-O1", "-relocation-model=pic", "-filetype=obj", "-o", object, source)
                .succeeded();
        return object;
    }

    Path link(String name, Object... inputs) {
        Path output = folder.resolve(name);
        List<Object> words = new ArrayList<>(List.of("gcc", "-Wl,--fatal-warnings", "-o", output));
        words.addAll(List.of(inputs));
        words.addAll(List.of("-lm", "-latomic"));
        Command.run(words.toArray()).succeeded();
        return output;
    }

    /** Links and runs a program that must exit with 0, and returns its output. */
    String run(Object... inputs) {
        return Command.run(link("program", inputs)).succeeded().text();
    }
}
