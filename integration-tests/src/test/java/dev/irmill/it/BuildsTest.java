package dev.irmill.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.amdgpu.GpuDemands;
import dev.irmill.backend.amdgpu.AmdgpuStage;
import dev.irmill.backend.x86.X86Stage;
import dev.irmill.codegen.branch.BranchFolder;
import dev.irmill.codegen.regalloc.RegisterAllocator;
import dev.irmill.frontend.FrontendStage;
import dev.irmill.ir.io.Limits;
import dev.irmill.midend.MidendStage;
import dev.irmill.opt.PassList;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.summary.TrailCodec;
import dev.irmill.pipeline.worker.Worker;
import dev.irmill.x86.settings.X86Demands;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A change to some code changes the builds of exactly the stages whose results it can change. */
class BuildsTest {
    private static final Map<String, Class<? extends Stage>> STAGES = Map.of(
            "front", FrontendStage.class, "mid", MidendStage.class, "x86", X86Stage.class, "gpu", AmdgpuStage.class);

    static Stream<Arguments> changes() {
        return Stream.of(
                Arguments.of(X86Demands.class, "front x86"),
                Arguments.of(GpuDemands.class, "front gpu"),
                Arguments.of(RegisterAllocator.class, "x86"),
                Arguments.of(BranchFolder.class, "gpu x86"),
                Arguments.of(PassList.class, "gpu mid x86"),
                Arguments.of(TrailCodec.class, "front gpu mid x86"),
                Arguments.of(Worker.class, ""));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aChangedClassChangesItsStages(Class<?> changed, String stages) throws Exception {
        List<String> affected = new ArrayList<>();
        try (URLClassLoader loader = loaderWithChanged(changed.getName().replace('.', '/') + ".class")) {
            for (String name : new TreeSet<>(STAGES.keySet())) {
                Class<? extends Stage> type = STAGES.get(name);
                if (!buildOf(type, loader).equals(buildOf(type, type.getClassLoader()))) {
                    affected.add(name);
                }
            }
        }

        assertThat(String.join(" ", affected)).isEqualTo(stages);
    }

    private static Object buildOf(Class<?> type, ClassLoader loader) throws ReflectiveOperationException {
        Constructor<?> constructor = loader.loadClass(type.getName()).getConstructors()[0];
        Object limits =
                loader.loadClass(Limits.class.getName()).getField("DEFAULT").get(null);
        Object stage =
                constructor.getParameterCount() == 0 ? constructor.newInstance() : constructor.newInstance(limits);
        return stage.getClass().getMethod("build").invoke(stage);
    }

    private static URLClassLoader loaderWithChanged(String file) throws IOException {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
            @Override
            public InputStream getResourceAsStream(String name) {
                InputStream bytes = super.getResourceAsStream(name);
                return name.equals(file)
                        ? new SequenceInputStream(bytes, new ByteArrayInputStream(new byte[1]))
                        : bytes;
            }
        };
    }
}
