package dev.irmill.it.search;

import dev.irmill.amdgpu.emulator.CodeObject;
import dev.irmill.amdgpu.emulator.Dispatch;
import dev.irmill.it.search.write.ProgramWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs programs as kernels in the emulator. Each input has a lane of one wave, so that the lanes part and meet. */
final class Gpu {
    static final List<String> PROCESSORS = List.of("gfx1100", "gfx90a", "gfx942", "gfx1201", "gfx1151", "gfx950");

    /** Each lane has so many words: its input or the count of its values, and then the values. */
    private static final int LOG_WORDS = 1 << 14;

    private static final String KERNEL = """
            @log = internal addrspace(1) global ptr addrspace(1) null

            define internal ptr addrspace(1) @own.log() alwaysinline {
              %all = load ptr addrspace(1), ptr addrspace(1) @log
              %lane = call i32 @llvm.amdgcn.workitem.id.x()
              %own = getelementptr [WORDS x i64], ptr addrspace(1) %all, i32 %lane
              ret ptr addrspace(1) %own
            }

            define internal void @observe(i64 %value) {
              %log = call ptr addrspace(1) @own.log()
              %before = load i64, ptr addrspace(1) %log
              %count = add i64 %before, 1
              store i64 %count, ptr addrspace(1) %log
              %at = getelementptr i64, ptr addrspace(1) %log, i64 %count
              store i64 %value, ptr addrspace(1) %at
              ret void
            }

            define amdgpu_kernel void @kernel(ptr addrspace(1) %all) "amdgpu-flat-work-group-size"="1,64" {
              store ptr addrspace(1) %all, ptr addrspace(1) @log
              %log = call ptr addrspace(1) @own.log()
              %input = load i32, ptr addrspace(1) %log
              store i64 0, ptr addrspace(1) %log
              call void @entry.0(i32 %input)
              ret void
            }

            declare i32 @llvm.amdgcn.workitem.id.x()
            """.replace("WORDS", Integer.toString(LOG_WORDS));

    private Gpu() {}

    static String withKernel(String program) {
        return program.replaceFirst("(?m)^declare void @observe\\(.*", "") + KERNEL;
    }

    /** Returns the first fault, or null. */
    static Fault run(Map<Build, byte[]> objects, Expected expected, Path folder) throws IOException {
        List<Expected.Run> runs = expected.runs.stream()
                .filter(run -> run.entry().equals(ProgramWriter.ENTRY + 0)
                        && run.observed().size() < LOG_WORDS)
                .toList();
        for (Build build : runs.isEmpty() ? List.<Build>of() : objects.keySet()) {
            Path file = Files.write(folder.resolve("kernel.hsaco"), objects.get(build));
            String difference = run(CodeObject.load(List.of(file)).get(0), runs);
            if (difference != null) {
                return new Fault(Fault.Kind.WRONG_CODE, build, difference);
            }
        }
        return null;
    }

    private static String run(CodeObject object, List<Expected.Run> runs) {
        ByteBuffer logs =
                ByteBuffer.allocate(runs.size() * LOG_WORDS * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int lane = 0; lane < runs.size(); lane++) {
            logs.asLongBuffer().put(lane * LOG_WORDS, runs.get(lane).input());
        }
        List<Integer> size = List.of(runs.size(), 1, 1);
        try {
            new Dispatch(object, "kernel", new Dispatch.Shape(size, size)).run((Object) logs.array());
        } catch (dev.irmill.amdgpu.emulator.Fault fault) {
            return fault.getMessage();
        }
        for (int lane = 0; lane < runs.size(); lane++) {
            List<Long> values = Host.readValues(logs.asLongBuffer().slice(lane * LOG_WORDS, LOG_WORDS));
            String difference = runs.get(lane).differenceFrom(values);
            if (difference != null) {
                return difference;
            }
        }
        return null;
    }
}
