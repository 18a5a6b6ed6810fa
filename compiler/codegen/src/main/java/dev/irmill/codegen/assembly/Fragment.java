package dev.irmill.codegen.assembly;

import dev.irmill.codegen.bytes.ByteSink;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A stretch of a subsection. The sizes of all but {@link Data} and {@link Compiled} depend on where things lie. */
abstract sealed class Fragment {
    /** A fixup, at an offset from its fragment's start. */
    record Pending(Fixup fixup, int offset, Statement place) {}

    final Subsection owner;
    final Statement place;
    long offset;
    long size;

    /** Whether its offset and size are final. */
    boolean settled;

    Fragment(Subsection owner, Statement place) {
        this.owner = owner;
        this.place = place;
    }

    /** The size that it has at its present offset. */
    long measure() {
        return size;
    }

    /** Adapts to where all labels lie now, and returns whether it changed. A branch that {@code givesUp} is long. */
    boolean relax(Evaluator evaluator, boolean givesUp) {
        return false;
    }

    /** Reports what was let pass while offsets were moving. */
    void check() {}

    /** Appends exactly its size. */
    abstract void write(ByteSink out, InstructionSet target);

    List<Pending> fixups() {
        return List.of();
    }

    /** Whether a section that takes no room in the file can hold it. */
    boolean isBlank() {
        return false;
    }

    static boolean areZeros(byte[] bytes) {
        return IntStream.range(0, bytes.length).allMatch(i -> bytes[i] == 0);
    }

    /** Bytes that are known, but for their fixups. Labels are defined in these alone. */
    static final class Data extends Fragment {
        final ByteSink bytes = new ByteSink();
        private final List<Pending> fixups = new ArrayList<>(0);

        Data(Subsection owner, Statement place) {
            super(owner, place);
        }

        void add(Encoding encoding, Statement origin) {
            encoding.fixups().forEach(fixup -> fixups.add(new Pending(fixup, bytes.size() + fixup.offset(), origin)));
            bytes.bytes(encoding.bytes());
        }

        @Override
        long measure() {
            return bytes.size();
        }

        @Override
        void write(ByteSink out, InstructionSet target) {
            out.bytes(bytes);
        }

        @Override
        List<Pending> fixups() {
            return fixups;
        }

        @Override
        boolean isBlank() {
            return fixups.isEmpty() && areZeros(bytes.toArray());
        }
    }

    /** Room for code that the back end writes: of a fixed size, or a branch that grows if its label is out of reach. */
    static final class Compiled extends Fragment {
        private final @Nullable AssemblySymbol label;
        private final int longSize;

        Compiled(Subsection owner, Statement place, int size, @Nullable AssemblySymbol label, int longSize) {
            super(owner, place);
            this.size = size;
            this.label = label;
            this.longSize = longSize;
        }

        @Override
        boolean relax(Evaluator evaluator, boolean givesUp) {
            long distance = label == null ? 0 : label.address() - (offset + size);
            boolean grows = size != longSize && (givesUp || distance != (byte) distance);
            size = grows ? longSize : size;
            return grows;
        }

        @Override
        void write(ByteSink out, InstructionSet target) {
            out.fill(0, size);
        }
    }

    /** A branch in its short form, which has one fixup, until that proves not to reach. */
    static final class Branch extends Fragment {
        private final Encoding longForm;
        private Encoding form;

        Branch(Subsection owner, Statement place, Encoding shortForm, Encoding longForm) {
            super(owner, place);
            this.longForm = longForm;
            form = shortForm;
        }

        @Override
        long measure() {
            return form.bytes().length;
        }

        @Override
        boolean relax(Evaluator evaluator, boolean givesUp) {
            if (size == longForm.bytes().length) {
                return false;
            }
            Fixup fixup = form.fixups().get(0);
            Evaluator.Sum target = evaluator.attempt(fixup.value(), place);
            Long address = target == null ? null : owner.offsetOf(target);
            if (!givesUp && address != null && fixup.kind().holds(address - (offset + fixup.offset()))) {
                return false;
            }
            form = longForm;
            return true;
        }

        @Override
        void write(ByteSink out, InstructionSet target) {
            out.bytes(form.bytes());
        }

        @Override
        List<Pending> fixups() {
            Fixup fixup = form.fixups().get(0);
            return List.of(new Pending(fixup, fixup.offset(), place));
        }
    }

    /** Pads to a multiple of a power of two, unless that takes more than a given number of bytes. */
    static final class Alignment extends Fragment {
        private final long multiple;
        private final long most;
        private final byte @Nullable [] pattern;

        /** Without a pattern it pads with no-operations. */
        Alignment(Subsection owner, Statement place, long multiple, long most, byte @Nullable [] pattern) {
            super(owner, place);
            this.multiple = multiple;
            this.most = most;
            this.pattern = pattern;
        }

        @Override
        long measure() {
            long padding = -(owner.origin + offset) & (multiple - 1);
            return padding > most ? 0 : padding;
        }

        @Override
        void write(ByteSink out, InstructionSet target) {
            if (pattern == null) {
                target.pad(out, size, Integer.MAX_VALUE);
            } else {
                out.fill(0, size % pattern.length).repeat(pattern, size / pattern.length);
            }
        }

        @Override
        boolean isBlank() {
            return pattern == null || areZeros(pattern);
        }
    }

    /** A pattern that is repeated, or so many bytes of no-operations. A negative count is none. */
    static final class Fill extends Fragment {
        private static final long LARGEST_COUNT = 1L << 48;

        private final Expression count;
        private final byte @Nullable [] pattern;
        private final int longestNop;

        Fill(Subsection owner, Statement place, Expression count, byte @Nullable [] pattern, int longestNop) {
            super(owner, place);
            this.count = count;
            this.pattern = pattern;
            this.longestNop = longestNop;
            size = count instanceof Expression.Literal literal ? sizeOf(literal.value()) : 0;
        }

        private long sizeOf(long times) {
            return Math.min(Math.max(0, times), LARGEST_COUNT) * (pattern == null ? 1 : pattern.length);
        }

        @Override
        boolean relax(Evaluator evaluator, boolean givesUp) {
            long before = size;
            size = sizeOf(evaluator.constant(count, place));
            return size != before;
        }

        @Override
        void write(ByteSink out, InstructionSet target) {
            if (pattern == null) {
                target.pad(out, size, longestNop);
            } else if (size > 0) {
                out.repeat(pattern, size / pattern.length);
            }
        }

        @Override
        boolean isBlank() {
            return pattern != null && areZeros(pattern);
        }
    }

    /** Pads up to a place in its subsection. */
    static final class Advance extends Fragment {
        private static final long FARTHEST = 1L << 48;

        private final Expression goal;
        private final int filler;
        private long end;

        Advance(Subsection owner, Statement place, Expression goal, int filler) {
            super(owner, place);
            this.goal = goal;
            this.filler = filler;
        }

        @Override
        long measure() {
            return Math.max(0, end - offset);
        }

        @Override
        boolean relax(Evaluator evaluator, boolean givesUp) {
            Evaluator.Sum sum = evaluator.sum(goal, place);
            AssemblySymbol base = sum.plus();
            boolean here = base == null
                    ? owner.startsSection
                    : sum.minus() == null && base.fragment != null && base.fragment.owner == owner;
            if (!here) {
                throw place.error("expected a place relative to a label of the same function or section");
            }
            long before = end;
            end = Math.max(-1, Math.min(FARTHEST, (base == null ? 0 : base.address()) + sum.addend()));
            return end != before;
        }

        @Override
        void check() {
            if (end < offset) {
                throw place.error("the location cannot move backward");
            }
        }

        @Override
        void write(ByteSink out, InstructionSet target) {
            out.fill(filler, size);
        }

        @Override
        boolean isBlank() {
            return filler == 0;
        }
    }

    /** A number in LEB128. It never shrinks, so that sizes settle. */
    static final class VariableNumber extends Fragment {
        private static final int BITS_IN_A_BYTE = 7;
        private static final int MORE = 0x80;

        private final Expression expression;
        private final boolean signed;
        private long value;

        VariableNumber(Subsection owner, Statement place, Expression expression, boolean signed) {
            super(owner, place);
            this.expression = expression;
            this.signed = signed;
            size = 1;
        }

        @Override
        boolean relax(Evaluator evaluator, boolean givesUp) {
            value = evaluator.constant(expression, place);
            int needed = (signed ? new ByteSink().sleb128(value) : new ByteSink().uleb128(value)).size();
            boolean grows = needed > size;
            size = Math.max(size, needed);
            return grows;
        }

        @Override
        void write(ByteSink out, InstructionSet target) {
            long rest = value;
            for (int i = 1; i <= size; i++) {
                out.u8(((int) rest & (MORE - 1)) | (i < size ? MORE : 0));
                rest = signed ? rest >> BITS_IN_A_BYTE : rest >>> BITS_IN_A_BYTE;
            }
        }
    }
}
