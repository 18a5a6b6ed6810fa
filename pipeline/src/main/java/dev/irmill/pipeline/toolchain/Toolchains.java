package dev.irmill.pipeline.toolchain;

import dev.irmill.ir.io.Limits;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.stage.StageKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** The toolchains that the operator registered with this process. */
public final class Toolchains {
    /**
     * The settings under {@code irmill} that concern toolchains.
     *
     * @param toolchains for each name, the folder that holds {@code opt} and {@code llc}
     * @param toolMemory the address space of one run
     * @param toolOutput the size of each file that a run writes, its diagnostics included
     */
    @ConfigurationProperties("irmill")
    public record Settings(
            @DefaultValue Map<String, String> toolchains,
            @DefaultValue("8GB") DataSize toolMemory,
            @DefaultValue("1GB") DataSize toolOutput) {}

    private final Map<String, Toolchain> byName = new TreeMap<>();
    private final Limits limits;

    /** Fails with an {@link IllegalArgumentException} for the operator if a name or a folder is wrong. */
    public Toolchains(Settings settings, Limits limits) {
        ToolLimits toolLimits = new ToolLimits(
                settings.toolMemory().toBytes(), settings.toolOutput().toBytes());
        Meter meter = new Meter("perf");
        settings.toolchains()
                .forEach((name, folder) -> byName.put(name, new Toolchain(name, Path.of(folder), toolLimits, meter)));
        this.limits = limits;
    }

    public Optional<Toolchain> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Each toolchain's stage of that kind. */
    public List<Stage> stagesOf(StageKind kind) {
        if (kind == StageKind.FRONTEND) {
            return List.of();
        }
        return byName.values().stream()
                .<Stage>map(
                        toolchain -> kind.isBackEnd() ? new LlcStage(toolchain, kind) : new OptStage(toolchain, limits))
                .toList();
    }
}
