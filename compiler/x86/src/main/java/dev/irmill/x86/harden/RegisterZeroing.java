package dev.irmill.x86.harden;

import static dev.irmill.x86.isa.Registers.ALL_SSE;

import dev.irmill.codegen.mir.IntList;
import dev.irmill.codegen.mir.MachineBlock;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Function;
import dev.irmill.ir.Type;
import dev.irmill.opt.machine.Feature;
import dev.irmill.opt.machine.Subtarget;
import dev.irmill.x86.frame.FrameLayout;
import dev.irmill.x86.isa.Encodings;
import dev.irmill.x86.isa.Listed;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Sequence;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Clears the registers that a function need not preserve before it is left, for {@code "zero-call-used-regs"}: so that
 * no secret stays in them, and the function's end is of little use to return-oriented code.
 */
public final class RegisterZeroing {
    private static final int X87_REGISTERS = 8;
    private static final int MASK_REGISTERS = 8;
    private static final int ARGUMENTS = 1 << Registers.RDI
            | 1 << Registers.RSI
            | 1 << Registers.RDX
            | 1 << Registers.RCX
            | 1 << Registers.R8
            | 1 << Registers.R9
            | 1 << Registers.RAX
            | 0xff << Registers.XMM0;

    private final MachineFunction function;
    private final int registers;
    private final boolean x87;
    private final boolean masks;

    private RegisterZeroing(MachineFunction function, Subtarget subtarget, FrameLayout frame, String mode) {
        this.function = function;
        boolean all = mode.startsWith("all");
        boolean generalOnly = mode.contains("gpr") || !subtarget.hasSse();
        boolean argumentsOnly = mode.endsWith("arg");
        int chosen = all ? -1 : frame.touchedRegisters();
        chosen &= generalOnly ? ~ALL_SSE : -1;
        chosen &= argumentsOnly ? ARGUMENTS : -1;
        registers = chosen & Registers.CALLER_SAVED & ~frame.extraPreserved();
        x87 = !mode.contains("gpr") && !argumentsOnly && (all ? subtarget.x87() : Op.anyNeeds(function, Feature.X87));
        masks = !generalOnly && !argumentsOnly && usesMasks(function);
    }

    private static boolean usesMasks(MachineFunction function) {
        return IntStream.range(0, function.registerCount())
                .anyMatch(register -> function.registerClass(register) >= Registers.MASK);
    }

    /** The mode that a function asks for; null if it asks for none. */
    public static @Nullable String modeOf(Function function) {
        String mode = function.attributes().function().string("zero-call-used-regs");
        return "skip".equals(mode) ? null : mode;
    }

    /** Refuses what could not be done in full. */
    public static void check(Function function, Subtarget subtarget) {
        if ("all".equals(modeOf(function)) && subtarget.has(Feature.AVX512F)) {
            throw CompileException.unsupported("\"zero-call-used-regs\"=\"all\" with AVX-512", function);
        }
    }

    /** Runs before the epilogues are written, which touch only registers that are preserved. */
    public static void run(MachineFunction function, Subtarget subtarget, FrameLayout frame) {
        String mode = modeOf(function.source());
        if (mode == null) {
            return;
        }
        RegisterZeroing zeroing = new RegisterZeroing(function, subtarget, frame, mode);
        for (MachineBlock block : function.blocks()) {
            Op last = block.code().isEmpty()
                    ? Op.NOP
                    : Op.of(function.opcode(block.code().last()));
            if (last == Op.RETURN || last == Op.TAIL_CALL) {
                zeroing.clearAtEnd(block.code());
            }
        }
    }

    private void clearAtEnd(IntList code) {
        int exit = code.removeLast();
        function.setCurrentLocation(function.location(exit));
        Sequence out = new Sequence(function, Integer.SIZE);
        if (x87) {
            // The stack's entries keep their bits when they are popped, so each free one is overwritten.
            int free = X87_REGISTERS - (Op.of(function.opcode(exit)) == Op.RETURN ? extendedResults() : 0);
            for (int i = 0; i < 2 * free; i++) {
                out.add(function.create(i < free ? Op.FLDZ.code() : Op.FPOP.code()));
            }
        }
        for (int rest = registers & ~Registers.namedBy(function, exit); rest != 0; rest &= rest - 1) {
            out.clear(Integer.numberOfTrailingZeros(rest));
        }
        for (int mask = Registers.K0; masks && mask < Registers.K0 + MASK_REGISTERS; mask++) {
            int kxor = Listed.opcode(Encodings.named("kxorw").get(0), 0, Listed.AS_USUAL);
            out.add(kxor, Sequence.def(mask), Sequence.use(mask), Sequence.use(mask));
        }
        code.addAll(out.code());
        code.add(exit);
    }

    /** At least as many as the entries that results take on the x87's stack. */
    private int extendedResults() {
        Type result = function.source().type().result();
        if (result.isAggregate() || result.isVector()) {
            return 2;
        }
        return result instanceof FloatType floating && floating.format() == FloatFormat.X86_FP80 ? 1 : 0;
    }
}
