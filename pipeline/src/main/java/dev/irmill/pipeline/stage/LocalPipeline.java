package dev.irmill.pipeline.stage;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Job;
import dev.irmill.ir.log.PassLog;
import dev.irmill.ir.log.PassLogJson;
import dev.irmill.pipeline.ArtifactKind;
import dev.irmill.pipeline.CompileOptions;
import dev.irmill.pipeline.Failure;
import dev.irmill.pipeline.Target;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs the stages one after another on the calling thread, with no bus and no store. Threads may share one. */
public final class LocalPipeline {
    private final Map<StageKind, Stage> stages = new EnumMap<>(StageKind.class);

    public LocalPipeline(List<? extends Stage> stages) {
        stages.forEach(stage -> this.stages.put(stage.kind(), stage));
    }

    /** Compiles a module, on a thread from {@link CompileThreads}. Whatever goes wrong is in the result. */
    public Compiled compile(byte[] source, CompileOptions options, Job job) {
        Map<ArtifactKind, byte[]> artifacts = new EnumMap<>(ArtifactKind.class);
        List<String> warnings = new ArrayList<>();
        ByteArrayOutputStream logs = new ByteArrayOutputStream();
        Input input = new Input(source);
        Target target = null;
        StageKind kind = StageKind.first(options);
        try {
            while (kind != null) {
                PassLog log = new PassLog();
                StageOutput output = Objects.requireNonNull(stages.get(kind)).run(input, options, log, job);
                artifacts.putAll(output.artifacts());
                warnings.addAll(log.warnings());
                if (options.emits(ArtifactKind.LOG)) {
                    logs.writeBytes(PassLogJson.write(log.entries()));
                }
                input.module = output.module();
                input.bytes = artifacts.getOrDefault(ArtifactKind.LL, source);
                target = kind.target();
                kind = kind.next(options, output.triple());
            }
        } catch (RuntimeException | Error thrown) {
            String place = Objects.requireNonNull(kind).label();
            return new Compiled(null, Map.of(), warnings, Failure.of(CompileException.during(place, null, thrown)));
        }
        artifacts.put(ArtifactKind.LOG, logs.toByteArray());
        artifacts.keySet().retainAll(options.emit());
        return new Compiled(target, artifacts, warnings, null);
    }

    private static final class Input implements StageInput {
        private byte[] bytes;
        private @Nullable IrModule module;

        Input(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public byte[] bytes() {
            return bytes;
        }

        @Override
        public @Nullable IrModule takeHandedOver(Job job) {
            IrModule taken = module;
            module = null;
            return taken;
        }
    }
}
