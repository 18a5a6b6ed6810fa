package dev.irmill.cli.tools;

import dev.irmill.amdgpu.AmdgpuBackend;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.NativeProcessor;
import dev.irmill.cli.console.Refusal;
import dev.irmill.cli.output.ArtifactFile;
import dev.irmill.codegen.Artifacts;
import dev.irmill.codegen.Backend;
import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.Attribute;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Function;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.opt.Level;
import dev.irmill.opt.Optimizer;
import dev.irmill.opt.PassList;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Target;
import dev.irmill.pipeline.input.ModuleNames;
import dev.irmill.x86.X86Backend;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "llc",
        description = "Turn one module into assembly or an object, with LLVM's flags and no mid-level pass.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class LlcCommand extends ModuleTool {
    @Option(names = "-mcpu", paramLabel = "CPU", description = "The processor, such as x86-64-v3, gfx1100 or native.")
    String cpu = "";

    @Option(
            names = "-mattr",
            paramLabel = "LIST",
            split = ",",
            description = "Features beside each function's own, as +avx2,-fma.")
    List<String> features = List.of();

    @Option(names = "-march", paramLabel = "ARCH", description = "x86-64 or amdgcn, in place of the triple's.")
    @Nullable
    String architecture;

    @Option(names = "-filetype", paramLabel = "TYPE", description = "asm (the default), obj or null.")
    String fileType = "asm";

    @Option(names = "-relocation-model", paramLabel = "MODEL", description = "pic (the default) or static.")
    String relocationModel = "pic";

    @Option(
            names = {"-function-sections", "-ffunction-sections"},
            description = "Give each function a section of its own.")
    boolean functionSections;

    @Option(
            names = {"-data-sections", "-fdata-sections"},
            description = "Give each variable a section of its own.")
    boolean dataSections;

    @Option(
            names = "-code-model",
            paramLabel = "MODEL",
            description = "small, medium or large, in place of the module's.")
    @Nullable
    String codeModel;

    @Option(names = "-fPIC", description = "The same as -relocation-model=pic.")
    void positionIndependent(boolean given) {
        relocationModel = given ? "pic" : relocationModel;
    }

    public LlcCommand(Console console) {
        super(console);
    }

    @Override
    void process(PassLog log, Job job) throws IOException {
        requireOneOf("-filetype", fileType, "asm", "obj", "null");
        requireOneOf("-relocation-model", relocationModel, "pic", "static");
        if (architecture != null) {
            requireOneOf("-march", architecture, "x86-64", "amdgcn");
        }

        IrModule module = read(null, job);
        if ("x86-64".equals(architecture) && !module.triple().isEmpty()) {
            module.setTriple(module.triple().replaceFirst("^[^-]*", "x86_64"));
        }
        if (codeModel != null) {
            requireOneOf("-code-model", codeModel, "small", "medium", "large");
            module.setFlag("Code Model", GlobalVariable.CODE_MODELS.indexOf(codeModel));
        }
        if (!features.isEmpty()) {
            module.definitions().forEach(this::addFeatures);
        }
        Target target = targetOf(module);
        Backend backend = target == Target.AMDGPU ? new AmdgpuBackend() : new X86Backend();
        boolean assembly = fileType.equals("asm");
        Level chosen = level.orElse(Level.O2);
        if (chosen.isForSize()) {
            Optimizer.run(module, PassList.of(Level.O0).markingFor(chosen), new PassLog(), job);
        }
        CodegenOptions options = new CodegenOptions(
                chosen.effort(),
                NativeProcessor.resolve(cpu),
                relocationModel.equals("pic"),
                !assembly,
                assembly,
                functionSections,
                dataSections);
        Artifacts artifacts = backend.compile(module, options, log, job, trace.of(module, console.err()));
        if (!fileType.equals("null")) {
            byte[] bytes = Objects.requireNonNull(assembly ? artifacts.assembly() : artifacts.object());
            writeArtifact(assembly ? ArtifactKind.ASM : ArtifactKind.OBJ, target, bytes);
        }
    }

    /** As in LLVM, they come after the function's own, and one without a sign is turned on. */
    private void addFeatures(Function function) {
        AttributeSet attributes = function.attributes().function();
        String own = attributes.string("target-features");
        StringJoiner all = new StringJoiner(",");
        if (own != null && !own.isEmpty()) {
            all.add(own);
        }
        features.forEach(name -> all.add((name.startsWith("+") || name.startsWith("-")) ? name : "+" + name));
        Attribute listed = new Attribute("target-features", true, all.toString(), null);
        function.setAttributes(function.attributes().withFunction(attributes.with(listed)));
    }

    /** A file that the user names is replaced, as asked. A name that irmill derives gives no such right. */
    private void writeArtifact(ArtifactKind kind, Target target, byte[] bytes) throws IOException {
        if (output == null && !input.equals(STANDARD)) {
            try {
                new ArtifactFile(Path.of(ModuleNames.stem(input) + kind.suffix(target)), kind).write(bytes);
            } catch (ArtifactFile.NotOursException e) {
                throw new Refusal(e.getMessage() + ": name the output with -o", e);
            }
        } else if (output == null || output.equals(STANDARD)) {
            write(STANDARD, bytes);
        } else {
            write(output, bytes);
            new ArtifactFile(Path.of(output), kind).claim(bytes);
        }
    }

    private Target targetOf(IrModule module) {
        if (architecture != null) {
            return architecture.equals("amdgcn") ? Target.AMDGPU : Target.X86_64;
        }
        return Objects.requireNonNull(CompileOptions.DEFAULT.backEndFor(module.triple()));
    }

    private static void requireOneOf(String flag, String value, String... choices) {
        if (!List.of(choices).contains(value)) {
            throw new Refusal(flag + "=" + value + " is not supported: choose from " + String.join(", ", choices));
        }
    }
}
