package dev.irmill.codegen.object;

import dev.irmill.codegen.bytes.ByteSink;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes {@code .llvm_stackmaps} in version 3: the functions, the wide constants, and a record for each call. */
final class StackMapSection {
    private static final int VERSION = 3;
    private static final int FIRST_KIND = 2;
    private static final int POOLED_CONSTANT = 5;

    private final Labels labels;
    private final Assembler out;
    private final Map<Long, Integer> pool = new LinkedHashMap<>();

    private StackMapSection(Labels labels, Assembler out) {
        this.labels = labels;
        this.out = out;
    }

    static void write(List<PlacedCode> all, Labels labels, Sections sections, Assembler out) {
        List<PlacedCode> functions = all.stream()
                .filter(placed -> !placed.code().mappedCalls.isEmpty())
                .toList();
        if (!functions.isEmpty()) {
            // Writable, since the loader fills in the functions' addresses.
            out.section(sections.get(".llvm_stackmaps", Elf.SHT_PROGBITS, Elf.SHF_ALLOC | Elf.SHF_WRITE, 0, null));
            new StackMapSection(labels, out).write(functions);
        }
    }

    private void write(List<PlacedCode> functions) {
        List<FunctionCode.MappedCall> calls = functions.stream()
                .flatMap(placed -> placed.code().mappedCalls.stream())
                .toList();
        for (FunctionCode.MappedCall call : calls) {
            call.map().locations().stream()
                    .filter(StackMapSection::isPooled)
                    .forEach(location -> pool.putIfAbsent(location.number(), pool.size()));
        }
        out.align(Long.BYTES);
        out.define(new Label("__LLVM_StackMaps"));
        out.bytes(new ByteSink()
                .u32(VERSION)
                .u32(functions.size())
                .u32(pool.size())
                .u32(calls.size())
                .toArray());
        for (PlacedCode placed : functions) {
            out.reference(placed.symbol(), null, 0, Long.BYTES);
            out.integer(placed.code().mappedCalls.get(0).frameSize(), Long.BYTES);
            out.integer(placed.code().mappedCalls.size(), Long.BYTES);
        }
        pool.keySet().forEach(constant -> out.integer(constant, Long.BYTES));
        functions.forEach(placed -> placed.code().mappedCalls.forEach(call -> writeRecord(placed, call)));
    }

    private static boolean isPooled(StackMap.Location location) {
        return location.number() != (int) location.number();
    }

    private void writeRecord(PlacedCode placed, FunctionCode.MappedCall call) {
        out.integer(call.map().id(), Long.BYTES);
        out.reference(labels.temporary(placed.code().labelName(call.end())), placed.begin(), 0, Integer.BYTES);
        ByteSink rest = new ByteSink().u16(0).u16(call.map().locations().size());
        for (StackMap.Location location : call.map().locations()) {
            boolean pooled = isPooled(location);
            rest.u8(pooled ? POOLED_CONSTANT : FIRST_KIND + location.kind().ordinal())
                    .u8(0);
            rest.u16(location.size()).u16(location.base()).u16(0);
            rest.u32(pooled ? Objects.requireNonNull(pool.get(location.number())) : (int) location.number());
        }
        out.bytes(rest.toArray());
        out.align(Long.BYTES);
        out.zeros(Long.BYTES); // No register is listed as live.
    }
}
