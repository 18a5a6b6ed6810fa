package dev.irmill.amdgpu.machine;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.amdgpu.isa.WaveCode;
import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.mir.MemoryAnnotation;
import dev.irmill.codegen.mir.Operand;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Joins loads, and stores, of neighbouring words within a block. Loads move up to the first of them and stores down to
 * the last, never past an access that may touch the same memory. One without an annotation stops them all.
 */
public final class AccessMerger {
    private static final int WORD = 4;
    private static final int WIDEST = 32;

    /** Bounds how far an access moves, and with that the registers that its value holds meanwhile. */
    private static final int REACH = 200;

    /** Accesses that differ only in their offset. */
    private record Family(boolean load, Space space, long address, long base) {}

    private record Member(int position, Access access, int bytes, MemoryAnnotation annotation) {}

    private final WaveCode wave;
    private final MachineFunction code;
    private final Map<Family, List<Member>> open = new LinkedHashMap<>();

    /** What stands in place of the instruction at a position. */
    private final Map<Integer, IntList> replacements = new HashMap<>();

    private AccessMerger(WaveCode wave) {
        this.wave = wave;
        this.code = wave.code();
    }

    public static void run(WaveCode wave) {
        for (MachineBlock block : wave.code().blocks()) {
            new AccessMerger(wave).mergeWithin(block);
        }
    }

    private void mergeWithin(MachineBlock block) {
        IntList original = block.code();
        for (int position = 0; position < original.size(); position++) {
            visit(original.get(position), position);
        }
        closeIf(family -> true);
        IntList merged = new IntList();
        for (int position = 0; position < original.size(); position++) {
            IntList replacement = replacements.get(position);
            if (replacement == null) {
                merged.add(original.get(position));
            } else {
                merged.addAll(replacement);
            }
        }
        block.setCode(merged);
    }

    private void visit(int instruction, int position) {
        Op op = Op.of(code, instruction);
        MemoryAnnotation annotation = code.annotation(instruction);
        if (annotation == null) {
            if (op.hasSideEffect() || op.isAccess()) {
                closeIf(family -> true);
            }
            return;
        }
        Access access = Access.of(code, instruction);
        Family own = new Family(op.isLoad(), access.space(), access.address(), access.base());
        boolean joins = op.bytes() >= WORD
                && !access.space().hasResource()
                && (own.load || !overlapsEarlier(own, access, op.bytes()));
        closeIf(other -> {
            boolean stale = position - Objects.requireNonNull(open.get(other)).get(0).position > REACH;
            return stale || (!(joins && other.equals(own)) && !annotation.invariant() && conflict(own, other));
        });
        if (joins) {
            open.computeIfAbsent(own, key -> new ArrayList<>())
                    .add(new Member(position, access, op.bytes(), annotation));
        }
    }

    private static boolean conflict(Family access, Family other) {
        return !(access.load && other.load) && other.space != Space.SCALAR && access.space.mayAlias(other.space);
    }

    private boolean overlapsEarlier(Family family, Access access, int bytes) {
        for (Member member : open.getOrDefault(family, List.of())) {
            int offset = member.access.offset();
            if (offset < access.offset() + bytes && access.offset() < offset + member.bytes) {
                return true;
            }
        }
        return false;
    }

    private void closeIf(Predicate<Family> closes) {
        for (Family family : List.copyOf(open.keySet())) {
            if (closes.test(family)) {
                close(family, Objects.requireNonNull(open.remove(family)));
            }
        }
    }

    private void close(Family family, List<Member> members) {
        members.sort(Comparator.comparingInt(member -> member.access.offset()));
        List<Member> single = new ArrayList<>();
        int start = 0;
        while (start < members.size()) {
            int end = endOfRun(family, members, start);
            if (end - start > 1) {
                mergeRun(family, members.subList(start, end));
            } else {
                single.add(members.get(start));
            }
            start = end;
        }
        for (int i = 1; family.space == Space.LDS && i < single.size(); i++) {
            i += mergePair(family, single.get(i - 1), single.get(i)) ? 1 : 0;
        }
    }

    /** The end of the longest run from here that one instruction can transfer. */
    private static int endOfRun(Family family, List<Member> members, int start) {
        Member first = members.get(start);
        int best = start + 1;
        int bytes = first.bytes;
        for (int i = start + 1; i < members.size() && bytes < WIDEST; i++) {
            Member next = members.get(i);
            boolean misplaced =
                    family.space == Space.SCALAR && bytes % next.bytes != 0; // a pair starts at an even SGPR
            if (next.access.offset() != first.access.offset() + bytes || misplaced) {
                break;
            }
            bytes += next.bytes;
            boolean aligned = !family.space.mayAlias(Space.LDS) || first.annotation.alignment() >= bytes;
            best = aligned && Access.transfer(family.space, family.load, bytes) != null ? i + 1 : best;
        }
        return best;
    }

    private void mergeRun(Family family, List<Member> run) {
        Op op = Objects.requireNonNull(Access.transfer(
                family.space, family.load, run.stream().mapToInt(Member::bytes).sum()));
        merge(family, run, op, run.get(0).access);
    }

    /** LDS can transfer two words or pairs at offsets of their own. Returns whether these two fit that. */
    private boolean mergePair(Family family, Member low, Member high) {
        for (int stride : new int[] {1, Long.SIZE}) {
            int unit = stride * low.bytes;
            boolean even = low.access.offset() % unit == 0 && high.access.offset() % unit == 0;
            if (low.bytes == high.bytes && low.bytes <= 2 * WORD && even && high.access.offset() / unit <= 0xff) {
                String name = "DS_%s_2ADDR%s_B%d"
                        .formatted(
                                family.load ? "LOAD" : "STORE", stride > 1 ? "_STRIDE64" : "", Byte.SIZE * low.bytes);
                int offsets = (high.access.offset() / unit) << Byte.SIZE | low.access.offset() / unit;
                merge(family, List.of(low, high), Op.valueOf(name), low.access.withOffset(offsets));
                return true;
            }
        }
        return false;
    }

    private void merge(Family family, List<Member> run, Op op, Access lowest) {
        int bytes = op.bytes();
        long tuple = wave.newRegister(family.space != Space.SCALAR, bytes / WORD);
        int lane = 0;
        int position = run.get(0).position;
        boolean invariant = true;
        for (Member member : run) {
            IntList copies = new IntList();
            for (int i = 0; i < member.bytes / WORD; i++) {
                long whole = Operands.slice(tuple, lane++, 1);
                long own = Operands.slice(family.load ? member.access.result() : member.access.data(), i, 1);
                copies.add(
                        family.load
                                ? wave.create(Op.COPY, own, whole)
                                : wave.create(Op.COPY, Operands.written(whole), own));
            }
            replacements.put(member.position, copies);
            position = family.load ? Math.min(position, member.position) : Math.max(position, member.position);
            invariant &= member.annotation.invariant();
        }

        Access access = family.load ? lowest.withResult(tuple) : lowest.withData(tuple, Operands.NONE);
        if (op.hasTwoOffsets() && !family.load) {
            access = access.withData(Operands.slice(tuple, 0, lane / 2), Operands.slice(tuple, lane / 2, lane / 2));
        }
        int merged = wave.create(op, access.operands());
        if (family.load) {
            code.setOperand(merged, 0, access.result() | (lowest.result() & Operand.EARLY));
        }
        code.setAnnotation(merged, new MemoryAnnotation(run.get(0).annotation.alignment(), invariant, null));
        IntList home = Objects.requireNonNull(replacements.get(position));
        home.insert(family.load ? 0 : home.size(), merged);
    }
}
