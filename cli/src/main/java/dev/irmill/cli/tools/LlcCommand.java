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

@Command(
        name = "llc",
        description = "Turn one module into assembly or an object, with LLVM's flags and no mid-level pass.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class LlcCommand extends ModuleTool {
    private static final Flag CPU =
            Flag.withValue("CPU", "The processor, such as x86-64-v3, gfx1100 or native.", "-mcpu");
    private static final Flag FEATURES =
            Flag.withValue("LIST", "Features beside each function's own, as +avx2,-fma.", "-mattr");
    private static final Flag ARCHITECTURE =
            Flag.withValue("ARCH", "x86-64 or amdgcn, in place of the triple's.", "-march");
    private static final Flag FILE_TYPE = Flag.withValue("TYPE", "asm (the default), obj or null.", "-filetype");
    private static final Flag RELOCATION = Flag.withValue("MODEL", "pic (the default) or static.", "-relocation-model");
    private static final Flag PIC = Flag.toggle("The same as -relocation-model=pic.", "-fPIC");
    private static final Flag FUNCTION_SECTIONS =
            Flag.toggle("Give each function a section of its own.", "-function-sections", "-ffunction-sections");
    private static final Flag DATA_SECTIONS =
            Flag.toggle("Give each variable a section of its own.", "-data-sections", "-fdata-sections");
    private static final Flag CODE_MODEL =
            Flag.withValue("MODEL", "small, medium or large, in place of the module's.", "-code-model");

    public LlcCommand(Console console) {
        super(
                console,
                List.of(
                        CPU,
                        FEATURES,
                        ARCHITECTURE,
                        FILE_TYPE,
                        RELOCATION,
                        PIC,
                        FUNCTION_SECTIONS,
                        DATA_SECTIONS,
                        CODE_MODEL));
    }

    @Override
    void process(PassLog log, Job job) throws IOException {
        String fileType = arguments.value(FILE_TYPE, "asm");
        String relocationModel =
                arguments.lastOf(List.of(RELOCATION, PIC)) == PIC ? "pic" : arguments.value(RELOCATION, "pic");
        String architecture = arguments.value(ARCHITECTURE);
        String codeModel = arguments.value(CODE_MODEL);
        List<String> features = arguments.items(FEATURES);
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
            module.definitions().forEach(function -> addFeatures(function, features));
        }
        Target target = targetOf(module, architecture);
        Backend backend = target == Target.AMDGPU ? new AmdgpuBackend() : new X86Backend();
        boolean assembly = fileType.equals("asm");
        Level chosen = Objects.requireNonNullElse(level(), Level.O2);
        if (chosen.isForSize()) {
            Optimizer.run(module, PassList.of(Level.O0).markingFor(chosen), new PassLog(), job);
        }
        CodegenOptions options = new CodegenOptions(
                chosen.effort(),
                NativeProcessor.resolve(arguments.value(CPU, "")),
                relocationModel.equals("pic"),
                !assembly,
                assembly,
                arguments.isOn(FUNCTION_SECTIONS),
                arguments.isOn(DATA_SECTIONS));
        Artifacts artifacts = backend.compile(module, options, log, job, trace.of(module, console.err()));
        if (!fileType.equals("null")) {
            byte[] bytes = Objects.requireNonNull(assembly ? artifacts.assembly() : artifacts.object());
            writeArtifact(assembly ? ArtifactKind.ASM : ArtifactKind.OBJ, target, bytes);
        }
    }

    /** As in LLVM, they come after the function's own, and one without a sign is turned on. */
    private static void addFeatures(Function function, List<String> features) {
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
        String output = arguments.value(OUTPUT);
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

    private static Target targetOf(IrModule module, @Nullable String architecture) {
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
