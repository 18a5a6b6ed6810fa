package dev.irmill.results.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.codegen.CodegenOptions;
import dev.irmill.ir.Job;
import dev.irmill.ir.io.IrReader;
import dev.irmill.ir.log.PassLog;
import dev.irmill.pipeline.blame.CodePair;
import dev.irmill.pipeline.blame.ModuleTrails;
import dev.irmill.pipeline.blob.Blob;
import dev.irmill.pipeline.blob.BlobStore;
import dev.irmill.pipeline.blob.Hash;
import dev.irmill.pipeline.blob.Holder;
import dev.irmill.pipeline.elf.ElfFunctions;
import dev.irmill.pipeline.summary.LogSummary;
import dev.irmill.pipeline.summary.Trail;
import dev.irmill.pipeline.summary.TrailCodec;
import dev.irmill.pipeline.text.AssemblyText;
import dev.irmill.pipeline.text.Listing;
import dev.irmill.pipeline.text.ListingDiff;
import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import dev.irmill.x86.X86Backend;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Code with equal bytes differs if it refers to other things, in any pair of versions and from either compiler. */
class MachineCodeTest {
    private static final String MODULE = """
            target triple = "x86_64-unknown-linux-gnu"
            @first = internal global i32 0
            @second = internal global i32 0
            declare void @left()
            declare void @right()
            declare i32 @one()
            declare i32 @two()
            declare i32 @three()
            define internal i32 @near() noinline {
              ret i32 1
            }
            define internal i32 @far() noinline {
              ret i32 2
            }
            define void @calls() {
              call void @left()
              ret void
            }
            define i32 @callsLocal() {
              %result = call i32 @near()
              ret i32 %result
            }
            define void @stores() {
              store i32 7, ptr @first
              ret void
            }
            define double @scales(double %x) {
              %scaled = fmul double %x, 1.25
              ret double %scaled
            }
            define i32 @switches(i32 %x) {
              switch i32 %x, label %none [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %a
                i32 4, label %b  i32 5, label %c  i32 6, label %a  i32 7, label %c  i32 8, label %b  i32 9, label %a
                i32 10, label %d  i32 11, label %e ]
            a:
              %p = call i32 @one()
              ret i32 %p
            b:
              %q = call i32 @two()
              ret i32 %q
            c:
              %r = call i32 @three()
              ret i32 %r
            d:
              ret i32 4
            e:
              ret i32 5
            none:
              ret i32 0
            }
            """;

    /** Moves all the other functions, constants and variables. */
    private static final String NEWCOMER = """
            define double @newcomer(double %x) {
              store i32 1, ptr @third
              %scaled = fmul double %x, 3.5
              ret double %scaled
            }
            """;

    private record Made(ModuleTrails trails, Blob object) {}

    static Stream<Arguments> edits() {
        return Stream.of(
                Arguments.of("calls", MODULE.replace("call void @left", "call void @right")),
                Arguments.of("callsLocal", MODULE.replace("call i32 @near", "call i32 @far")),
                Arguments.of("stores", MODULE.replace("ptr @first", "ptr @second")),
                Arguments.of("scales", MODULE.replace("1.25", "1.75")),
                Arguments.of(
                        "switches",
                        MODULE.replace("i32 7, label %c  i32 8, label %b", "i32 7, label %b  i32 8, label %c")));
    }

    private static String withNewcomer() {
        return MODULE.replace("@first = ", "@third = internal global i32 0\n@first = ")
                .replace("define void @calls", NEWCOMER + "define void @calls");
    }

    private static Made compile(String text) {
        PassLog log = new PassLog();
        byte[] object = new X86Backend()
                .compile(IrReader.parse(text), CodegenOptions.DEFAULT, log, Job.UNLIMITED)
                .object();
        List<Trail> trails = TrailCodec.decode(LogSummary.of(log, log.entries()).trails());
        return new Made(ModuleTrails.of(List.of(), trails), Blob.of(object));
    }

    /** What the first release logged of the same code. */
    private static Made asReleased(Made made) {
        List<Trail> trails = new ArrayList<>();
        for (Trail trail : made.trails().backEnd().values()) {
            Trail.Step last = trail.last();
            trails.add(new Trail(
                    trail.function(),
                    List.of(new Trail.Step(
                            last.pass(),
                            last.step(),
                            last.size(),
                            last.bytesFingerprint(),
                            Map.of(),
                            List.of(),
                            Map.of(),
                            0))));
        }
        return new Made(ModuleTrails.of(List.of(), trails), made.object());
    }

    private static ObjectPair objectsOf(Made base, Made head) {
        BlobStore blobs = new BlobStore() {
            @Override
            public void put(Holder holder, Collection<Blob> added) {
                throw new UnsupportedOperationException();
            }

            @Override
            public Map<Hash, Blob> get(Collection<Hash> hashes) {
                return Map.of(base.object().hash(), base.object(), head.object().hash(), head.object());
            }
        };
        return new ObjectPair(
                blobs, base.object().hash().bytes(), head.object().hash().bytes());
    }

    private static List<String> differing(Made base, Made head, ObjectPair objects) {
        return base.trails().backEnd().keySet().stream()
                .filter(name -> CodePair.of(name, base.trails(), head.trails()).differs(objects::referencesDiffer))
                .toList();
    }

    private static List<String> differing(Made base, Made head) {
        return differing(base, head, objectsOf(base, head));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("edits")
    void anotherReferenceIsADifference(String function, String edited) {
        Made base = compile(MODULE);
        Made head = compile(edited);

        assertThat(head.trails().backEnd().get(function).last().bytesFingerprint())
                .isEqualTo(base.trails().backEnd().get(function).last().bytesFingerprint());
        assertThat(differing(base, head)).containsExactly(function);
        assertThat(differing(asReleased(base), head)).containsExactly(function);
    }

    @Test
    void movingIsNoDifference() {
        Made base = compile(MODULE);
        Made head = compile(withNewcomer());

        assertThat(differing(base, head)).isEmpty();
        assertThat(differing(asReleased(base), head)).isEmpty();
    }

    @Test
    void withoutObjectsTheFunctionsWithReferencesAreCountedAsUndecided() {
        Made made = compile(MODULE);
        ObjectPair none = new ObjectPair(null, null, null);

        assertThat(differing(asReleased(made), made, none)).isEmpty();
        assertThat(none.undecided()).isEqualTo(5);
    }

    private static List<String> differingUnderLlvm(String edited) {
        Map<String, ElfFunctions.Code> base = llc(MODULE);
        Map<String, ElfFunctions.Code> head = llc(edited);
        return base.keySet().stream()
                .filter(name -> base.get(name).fingerprint() != head.get(name).fingerprint())
                .toList();
    }

    private static Map<String, ElfFunctions.Code> llc(String text) {
        return ElfFunctions.read(Command.runWithInput(
                        text.getBytes(StandardCharsets.UTF_8),
                        Llvm.tool("llc"),
                        "-relocation-model=pic",
                        "-filetype=obj")
                .succeeded()
                .output());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("edits")
    void anotherReferenceIsADifferenceInAToolchainsObject(String function, String edited) {
        assertThat(differingUnderLlvm(edited)).containsExactly(function);
    }

    @Test
    void movingIsNoDifferenceInAToolchainsObject() {
        assertThat(differingUnderLlvm(withNewcomer())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"internal", "private"})
    void theDistanceToACalleeIsNoDifferenceInAToolchainsObject(String linkage) {
        String module = """
                define LINKAGE void @callee() noinline {
                  call void @left()
                  ret void
                }
                BETWEEN
                define void @calls() {
                  call void @callee()
                  call void @left()
                  ret void
                }
                declare void @left()
                """.replace("LINKAGE", linkage);
        String tail = "define void @jumps() {\n  tail call void @near()\n  ret void\n}\n";
        String near = "define internal void @near() noinline {\n  call void @left()\n  ret void\n}\n";

        Map<String, ElfFunctions.Code> base = llc(near + module.replace("BETWEEN", "") + tail);
        Map<String, ElfFunctions.Code> head =
                llc(near + module.replace("BETWEEN", "define void @new() {\n  ret void\n}") + tail);

        for (String function : List.of("calls", "jumps")) {
            assertThat(head.get(function).bytesFingerprint())
                    .isNotEqualTo(base.get(function).bytesFingerprint());
            assertThat(head.get(function).fingerprint())
                    .isEqualTo(base.get(function).fingerprint());
        }
    }

    private static Listing listing(String text, String function, boolean byLlvm) {
        byte[] assembly = byLlvm
                ? Command.runWithInput(text.getBytes(StandardCharsets.UTF_8), Llvm.tool("llc"), "-relocation-model=pic")
                        .succeeded()
                        .output()
                : new X86Backend()
                        .compile(
                                IrReader.parse(text),
                                new CodegenOptions(2, "", true, false, true),
                                new PassLog(),
                                Job.UNLIMITED)
                        .assembly();
        return new AssemblyText(assembly).listing(function, List.of());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("edits")
    void theDiffOfTheAssemblyShowsAnotherReferenceAndNoMove(String function, String edited) {
        for (boolean byLlvm : List.of(false, true)) {
            Listing base = listing(MODULE, function, byLlvm);

            assertThat(ListingDiff.between(base, listing(edited, function, byLlvm)))
                    .containsPattern("(?m)^\\+");
            assertThat(ListingDiff.between(base, listing(withNewcomer(), function, byLlvm)))
                    .isEmpty();
        }
    }
}
