package dev.irmill.codegen.assembly;

import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.codegen.object.Assembled;
import dev.irmill.codegen.object.FrameSteps;
import dev.irmill.codegen.object.FrameSteps.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code .cfi_} directives, which describe a frame of the assembly's own, or go on with a compiled function's. */
final class FrameDirectives {
    private static final int UNDEFINED = 0x07;
    private static final int SAME_VALUE = 0x08;
    private static final int IN_REGISTER = 0x09;
    private static final int VALUE_OFFSET = 0x15;
    private static final int ARGUMENTS_SIZE = 0x2e;
    private static final int OMITTED = 0xff;
    private static final int FORMAT_MASK = 0x0f;
    private static final int RELATIVE = 0x10;
    private static final int INDIRECT = 0x80;
    private static final Set<Integer> FORMATS = Set.of(0x00, 0x03, 0x04, 0x0b, 0x0c);
    private static final int LARGEST_REGISTER = 0xff;

    /** A step whose offset is its label's. */
    record Step(AssemblySymbol label, FrameSteps.Step step) {
        FrameSteps.Step from(long start) {
            return step.at((int) (label.address() - start));
        }
    }

    /** What stands between {@code .cfi_startproc} and {@code .cfi_endproc}. */
    private static final class Frame {
        final AssemblySymbol begin;
        final List<Step> steps = new ArrayList<>();
        final boolean simple;
        Assembled.@Nullable Pointer personality;
        Assembled.@Nullable Pointer table;
        boolean signal;
        int returnColumn = FrameSteps.RETURN_ADDRESS;

        Frame(AssemblySymbol begin, boolean simple) {
            this.begin = begin;
            this.simple = simple;
        }
    }

    private record Closed(Frame frame, AssemblySymbol end) {}

    private final Output out;
    private final InstructionSet target;
    private final Map<Subsection, Frame> open = new LinkedHashMap<>();
    private final List<Closed> closed = new ArrayList<>();
    private @Nullable Subsection body;
    private List<Step> bodySteps = new ArrayList<>();

    FrameDirectives(Output out, InstructionSet target) {
        this.out = out;
        this.target = target;
    }

    /** Returns the list that will take the steps within a function's body. */
    List<Step> enterFunction(Subsection function) {
        body = function;
        bodySteps = new ArrayList<>();
        return bodySteps;
    }

    /** Returns whether the directive is one of these. */
    boolean carryOut(String directive, Scanner in) {
        switch (directive) {
            case ".cfi_startproc" -> start(in);
            case ".cfi_endproc" -> {
                closed.add(new Closed(own(in), out.here()));
                open.remove(out.current);
            }
            case ".cfi_personality" -> own(in).personality = pointer(in);
            case ".cfi_lsda" -> own(in).table = pointer(in);
            case ".cfi_signal_frame" -> own(in).signal = true;
            case ".cfi_return_column" -> own(in).returnColumn = register(in);
            case ".cfi_def_cfa" -> step(in, Kind.DEFINE, register(in), afterComma(in));
            case ".cfi_def_cfa_register" -> step(in, Kind.DEFINE_REGISTER, register(in), 0);
            case ".cfi_def_cfa_offset" -> step(in, Kind.DEFINE_OFFSET, 0, constant(in));
            case ".cfi_adjust_cfa_offset" -> step(in, Kind.ADJUST_OFFSET, 0, constant(in));
            case ".cfi_offset" -> step(in, Kind.SAVED, register(in), afterComma(in));
            case ".cfi_rel_offset" -> step(in, Kind.SAVED_ABOVE_REGISTER, register(in), afterComma(in));
            case ".cfi_restore" -> {
                do {
                    step(in, Kind.RESTORED, register(in), 0);
                } while (in.accept(","));
            }
            case ".cfi_remember_state" -> step(in, Kind.REMEMBER, 0, 0);
            case ".cfi_restore_state" -> step(in, Kind.RECALL, 0, 0);
            default -> {
                return carryOutEncoded(directive, in);
            }
        }
        return true;
    }

    /** The steps that do not depend on those before them. */
    private boolean carryOutEncoded(String directive, Scanner in) {
        ByteSink code = new ByteSink();
        switch (directive) {
            case ".cfi_undefined" -> code.u8(UNDEFINED).uleb128(register(in));
            case ".cfi_same_value" -> code.u8(SAME_VALUE).uleb128(register(in));
            case ".cfi_register" -> {
                code.u8(IN_REGISTER).uleb128(register(in));
                in.expect(",");
                code.uleb128(register(in));
            }
            case ".cfi_val_offset" ->
                code.u8(VALUE_OFFSET).uleb128(register(in)).sleb128(afterComma(in) / FrameSteps.SLOT);
            case ".cfi_gnu_args_size" -> code.u8(ARGUMENTS_SIZE).uleb128(constant(in));
            case ".cfi_escape" -> {
                do {
                    code.u8((int) constant(in));
                } while (in.accept(","));
            }
            default -> {
                return false;
            }
        }
        add(in, FrameSteps.Step.encoded(code.toArray()));
        return true;
    }

    private void start(Scanner in) {
        if (out.current == body || open.put(out.current, new Frame(out.here(), in.acceptKeyword("simple"))) != null) {
            throw in.error(0, "a frame is open already");
        }
    }

    private Frame own(Scanner in) {
        Frame frame = open.get(out.current);
        if (frame == null && out.current == body) {
            throw in.unsupported(in.statement().directive() + " for a compiled function's frame");
        }
        if (frame == null) {
            throw in.error(0, "there is no .cfi_startproc before it in its section");
        }
        return frame;
    }

    private void step(Scanner in, Kind kind, int register, long distance) {
        add(in, FrameSteps.Step.written(kind, register, distance));
    }

    private void add(Scanner in, FrameSteps.Step step) {
        (out.current == body ? bodySteps : own(in).steps).add(new Step(out.here(), step));
    }

    private long constant(Scanner in) {
        return new ExpressionParser(in, out).constant();
    }

    private long afterComma(Scanner in) {
        in.expect(",");
        return constant(in);
    }

    private int register(Scanner in) {
        int start = in.position();
        in.accept("%");
        String word = in.word();
        long number =
                target.unwindNumber(Objects.requireNonNullElse(out.registerNamed(word), word.toLowerCase(Locale.ROOT)));
        if (number < 0) {
            in.reset(start);
            number = new ExpressionParser(in, out).parse() instanceof Expression.Literal given ? given.value() : -1;
        }
        if (number < 0 || number > LARGEST_REGISTER) {
            throw in.error(start, "expected a register");
        }
        return (int) number;
    }

    private Assembled.@Nullable Pointer pointer(Scanner in) {
        long encoding = constant(in);
        if (encoding == OMITTED) {
            return null;
        }
        if ((encoding & ~(FORMAT_MASK | RELATIVE | INDIRECT)) != 0 || !FORMATS.contains((int) encoding & FORMAT_MASK)) {
            throw in.unsupported("the pointer encoding " + encoding);
        }
        in.expect(",");
        return new Assembled.Pointer((int) encoding, out.symbols.use(in.name(), in.statement()).name);
    }

    /** The assembly's own frames, once all fragments are settled. */
    List<Assembled.Frame> finish() {
        if (!open.isEmpty()) {
            throw open.values().iterator().next().begin.place.error("there is no .cfi_endproc after it");
        }
        List<Assembled.Frame> frames = new ArrayList<>();
        for (Closed entry : closed) {
            Frame frame = entry.frame();
            long start = frame.begin.address();
            frames.add(new Assembled.Frame(
                    frame.begin.name,
                    entry.end().address() - start,
                    frame.steps.stream().map(step -> step.from(start)).toList(),
                    new Assembled.FrameKind(frame.simple, frame.signal, frame.returnColumn),
                    frame.personality,
                    frame.table));
        }
        return frames;
    }
}
