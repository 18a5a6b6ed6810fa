package dev.irmill.amdgpu;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.amdgpu.emulator.Dispatch;
import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.Backend;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.codegen.pass.MachinePass;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.io.Limits;
import dev.irmill.ir.log.PassEntry;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.opt.Tracing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the optimizer and the back end made of one module. */
record Compilation(Artifacts artifacts, PassLog log) {
    private static final Dispatch.Shape ONE_WAVE = new Dispatch.Shape(List.of(32, 1, 1), List.of(32, 1, 1));

    private static final Tracing VERIFYING = new Tracing(true, Tracing.NO_LIMIT, null);

    /** A back end that drops all memory annotations after selection. Its code must be just as right. */
    static Backend withoutAnnotations() {
        List<MachinePass<KernelUnit>> passes = new ArrayList<>(GpuPasses.TABLE);
        int selection = passes.stream().map(MachinePass::name).toList().indexOf("amdgpu-select");
        passes.add(
                selection + 1, MachinePass.required("strip", unit -> unit.code().stripAnnotations()));
        return new AmdgpuBackend(passes);
    }

    static Compilation of(byte[] ir, int level, Backend backend) {
        IrModule module = IrReader.read(ir, Limits.DEFAULT, Job.UNLIMITED);
        PassLog log = new PassLog();
        Optimizer.run(module, PassList.level(level), log, Job.UNLIMITED);
        return new Compilation(
                backend.compile(module, new CodegenOptions(level, "", true, true, true), log, Job.UNLIMITED, VERIFYING),
                log);
    }

    static Compilation of(Path ir, int level) throws IOException {
        return of(Files.readAllBytes(ir), level, new AmdgpuBackend());
    }

    /** A module of the folder {@code demands}, whose first line says what is right. */
    static Compilation ofDemand(String name) throws IOException {
        return of(Path.of("src/test/resources/demands", name + ".ll"), 2);
    }

    /** Compiles functions as they are written, with an optimizing back end. */
    static Compilation ofText(String functions, Backend backend) {
        return on("", functions, backend);
    }

    static Compilation on(String processor, String functions) {
        return on(processor, functions, new AmdgpuBackend());
    }

    static Compilation on(String processor, String functions, Backend backend) {
        IrModule module = IrReader.parse("target triple = \"amdgcn-amd-amdhsa\"\n" + functions);
        PassLog log = new PassLog();
        return new Compilation(
                backend.compile(
                        module, new CodegenOptions(2, processor, true, true, true), log, Job.UNLIMITED, VERIFYING),
                log);
    }

    static Compilation ofText(String functions) {
        return ofText(functions, new AmdgpuBackend());
    }

    String assembly() {
        return new String(artifacts.assembly(), StandardCharsets.UTF_8);
    }

    /** Writes the code object, and the assembly text beside it. */
    Path write(Path folder, String name) throws IOException {
        Files.write(folder.resolve(name + ".s"), artifacts.assembly());
        return Files.write(folder.resolve(name + ".hsaco"), artifacts.object());
    }

    CodeObject load() throws IOException {
        return CodeObject.load(List.of(write(Sample.workFolder(), "module"))).get(0);
    }

    /** Runs one wave of {@code @k}, whose first argument is the buffer that is returned. The text is checked too. */
    ByteBuffer run(Object... more) throws IOException {
        byte[] out = new byte[256];
        List<Object> arguments = new ArrayList<>(List.of(more));
        arguments.add(0, out);
        new Dispatch(loadChecked(), "k", ONE_WAVE).run(arguments.toArray());
        return ByteBuffer.wrap(out).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Like {@link #load}, if the text assembles to the same bytes. */
    CodeObject loadChecked() throws IOException {
        Path written = write(Sample.workFolder(), "module");
        Reassembly.check(List.of(written), assembly().split("amdhsa--|\"", -1)[2]);
        return CodeObject.load(List.of(written)).get(0);
    }

    PassEntry entry(String pass) {
        return log.entries().stream()
                .filter(entry -> entry.pass().equals(pass))
                .findFirst()
                .orElseThrow();
    }
}
