package dev.irmill.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.irmill.codegen.Backend;
import dev.irmill.ir.io.IrReader;
import dev.irmill.opt.Optimizer;
import dev.irmill.pipeline.stage.Stage;
import dev.irmill.pipeline.toolchain.Toolchain;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.CodeSizeEvaluator;

/** The rules that hold across modules. */
class ArchitectureTest {
    /** HotSpot's {@code HugeMethodLimit}: a longer method is only ever interpreted. */
    private static final int MAX_METHOD_BYTES = 8_000;

    private static final String[] COMPILER = {
        "dev.irmill.ir..",
        "dev.irmill.opt..",
        "dev.irmill.prove..",
        "dev.irmill.codegen..",
        "dev.irmill.x86..",
        "dev.irmill.amdgpu.."
    };
    private static final String[] FRAMEWORKS = {
        "org.springframework..", "org.apache.kafka..", "kafka..", "java.sql..", "javax.sql..", "jakarta.."
    };

    private static final Pattern GENERATED_BY_SPRING = Pattern.compile(".*__\\w+.*\\.class");

    private static JavaClasses product;

    @BeforeAll
    static void importClasses() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        product = new ClassFileImporter()
                .withImportOption(
                        location -> !location.contains("/dev/irmill/it/") && !location.contains("/dev/irmill/testing/"))
                .withImportOption(location -> !location.matches(GENERATED_BY_SPRING))
                .importPackages("dev.irmill");
    }

    @Test
    void dependenciesPointDownAndNeverBetweenServices() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("ir")
                .definedBy("dev.irmill.ir..")
                .layer("opt")
                .definedBy("dev.irmill.opt..")
                .layer("prove")
                .definedBy("dev.irmill.prove..")
                .layer("codegen")
                .definedBy("dev.irmill.codegen..")
                .layer("x86")
                .definedBy("dev.irmill.x86..")
                .layer("amdgpu")
                .definedBy("dev.irmill.amdgpu..")
                .layer("pipeline")
                .definedBy("dev.irmill.pipeline..")
                .layer("frontend")
                .definedBy("dev.irmill.frontend..")
                .layer("midend")
                .definedBy("dev.irmill.midend..")
                .layer("backend-x86")
                .definedBy("dev.irmill.backend.x86..")
                .layer("backend-amdgpu")
                .definedBy("dev.irmill.backend.amdgpu..")
                .layer("store")
                .definedBy("dev.irmill.results..")
                .layer("cli")
                .definedBy("dev.irmill.cli..")
                .whereLayer("ir")
                .mayNotAccessAnyLayer()
                .whereLayer("opt")
                .mayOnlyAccessLayers("ir")
                .whereLayer("prove")
                .mayOnlyAccessLayers("ir", "opt")
                .whereLayer("prove")
                .mayOnlyBeAccessedByLayers("midend", "cli")
                .whereLayer("codegen")
                .mayOnlyAccessLayers("ir", "opt")
                .whereLayer("x86")
                .mayOnlyAccessLayers("ir", "opt", "codegen")
                .whereLayer("amdgpu")
                .mayOnlyAccessLayers("ir", "opt", "codegen")
                .whereLayer("pipeline")
                .mayOnlyAccessLayers("ir", "opt", "codegen")
                .whereLayer("frontend")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("midend")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("backend-x86")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("backend-amdgpu")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("store")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .check(product);
    }

    @Test
    void noPackageIsOnACycle() {
        slices().matching("dev.irmill.(**)").should().beFreeOfCycles().check(product);
    }

    @Test
    void theCompilerAndTheStagesArePlainJava() {
        noClasses()
                .that()
                .resideInAnyPackage(COMPILER)
                .or()
                .resideInAPackage("dev.irmill.pipeline.stage..")
                .or()
                .implement(Stage.class)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(FRAMEWORKS)
                .check(product);
    }

    @Test
    void onlyAToolchainThatAUserNamesStartsAProgramOnAWorker() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.irmill.pipeline.toolchain..", "dev.irmill.cli..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ProcessBuilder.class, Process.class)
                .check(product);
    }

    @Test
    void theStoreCompilesNothing() {
        noClasses()
                .that()
                .resideInAPackage("dev.irmill.results..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(IrReader.class, Optimizer.class, Backend.class, Stage.class, Toolchain.class)
                .check(product);
    }

    @Test
    void noMethodIsTooLongForTheJit() throws IOException {
        Map<String, Integer> sizes = new TreeMap<>();
        for (JavaClass type : product) {
            try (InputStream bytes =
                    type.getSource().orElseThrow().getUri().toURL().openStream()) {
                new ClassReader(bytes).accept(new MethodSizes(type.getName(), sizes), ClassReader.SKIP_DEBUG);
            }
        }

        assertThat(sizes.values()).anyMatch(size -> size > 500);
        sizes.values().removeIf(size -> size <= MAX_METHOD_BYTES);
        assertThat(sizes).isEmpty();
    }

    /** Measures each method but the class's initializer, which runs once. */
    private static final class MethodSizes extends ClassVisitor {
        private final String owner;
        private final Map<String, Integer> sizes;

        MethodSizes(String owner, Map<String, Integer> sizes) {
            super(Opcodes.ASM9);
            this.owner = owner;
            this.sizes = sizes;
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            if (name.equals("<clinit>")) {
                return null;
            }
            return new CodeSizeEvaluator(Opcodes.ASM9, null) {
                @Override
                public void visitEnd() {
                    sizes.put(owner + "." + name + type, getMaxSize());
                }
            };
        }
    }
}
