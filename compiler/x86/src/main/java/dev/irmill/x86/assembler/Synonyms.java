package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Register;
import dev.irmill.codegen.assembly.Expression;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The other names and operand lists that both syntaxes allow for an instruction. */
final class Synonyms {
    private static final Map<String, String> RENAMED = Map.ofEntries(
            Map.entry("sal", "shl"),
            Map.entry("loopz", "loope"),
            Map.entry("loopnz", "loopne"),
            Map.entry("fwait", "wait"),
            Map.entry("xlat", "xlatb"),
            Map.entry("ud2a", "ud2"),
            Map.entry("ud2b", "ud1"),
            Map.entry("icebp", "int1"),
            Map.entry("iret", "iretd"),
            Map.entry("retn", "ret"),
            Map.entry("pushf", "pushfq"),
            Map.entry("popf", "popfq"),
            Map.entry("fcompi", "fcomip"),
            Map.entry("fucompi", "fucomip"),
            Map.entry("fcmovz", "fcmove"),
            Map.entry("fcmovnz", "fcmovne"),
            Map.entry("fcmova", "fcmovnbe"),
            Map.entry("fcmovae", "fcmovnb"),
            Map.entry("fcmovna", "fcmovbe"),
            Map.entry("fcmovnae", "fcmovb"),
            Map.entry("xstorerng", "xstore"));

    /** The names that mean the 16-bit form of what {@link #RENAMED} leads away from. */
    private static final Set<String> NARROW = Set.of("iretw", "pushfw", "popfw");

    /** The registers that an instruction always uses, and that may be written after its other operands. */
    private static final Map<String, List<Integer>> IMPLIED = Map.ofEntries(
            Map.entry("blendvps", List.of(Register.XMM0)),
            Map.entry("blendvpd", List.of(Register.XMM0)),
            Map.entry("pblendvb", List.of(Register.XMM0)),
            Map.entry("sha256rnds2", List.of(Register.XMM0)),
            Map.entry("monitor", List.of(Register.RAX, Register.ECX, Register.EDX, Register.RCX, Register.RDX)),
            Map.entry("monitorx", List.of(Register.RAX, Register.ECX, Register.EDX, Register.RCX, Register.RDX)),
            Map.entry("mwait", List.of(Register.EAX, Register.ECX, Register.RAX, Register.RCX)),
            Map.entry(
                    "mwaitx",
                    List.of(Register.EAX, Register.ECX, Register.EBX, Register.RAX, Register.RCX, Register.RBX)),
            Map.entry("tpause", List.of(Register.EAX, Register.EDX)),
            Map.entry("umwait", List.of(Register.EAX, Register.EDX)),
            Map.entry("vmrun", List.of(Register.RAX)),
            Map.entry("vmload", List.of(Register.RAX)),
            Map.entry("vmsave", List.of(Register.RAX)),
            Map.entry("clzero", List.of(Register.RAX)),
            Map.entry("skinit", List.of(Register.EAX)),
            Map.entry("invlpga", List.of(Register.RAX, Register.ECX)));

    /** These do the same to a whole register as to its lower half, and so need no REX.W. */
    private static final Pattern HALF_SUFFICES = Pattern.compile("v?(p?movmsk(b|ps|pd)|p(extr|insr)[bw]|extractps)");

    /** Exchanging the sources of these can save a byte of the VEX prefix. */
    private static final Pattern COMMUTATIVE = Pattern.compile(
            "v((add|mul|and|or|xor)p[sd]|p(add([bwdq]|u?s[bw])|and|or|xor|avg[bw]|cmpeq[bwd]|maddwd|sadbw"
                    + "|m(ax|in)(sw|ub)|mul(hu?w|lw|udq)))");

    /** The lowest bits of the predicates for equal, unordered, their opposites and their kin. */
    private static final Set<Long> SYMMETRIC_PREDICATES = Set.of(0L, 3L);

    private static final Pattern X87_BINARY = Pattern.compile("f(add|mul|subr?|divr?)p?");
    private static final int BREAKPOINT = 3;
    private static final int EXTENDED_REGISTERS = 8;

    private Synonyms() {}

    /** The readings to try, the preferred one first; none if the name is unknown. */
    static List<Reading> of(Reading written) {
        Reading reading = rename(written);
        if (!Forms.has(reading.name())) {
            return List.of();
        }
        List<Arg> operands = reading.operands();
        String name = reading.name();
        if (IMPLIED.containsKey(name)) {
            return List.of(withoutImplied(reading, IMPLIED.get(name)));
        }
        if (HALF_SUFFICES.matcher(name).matches()) {
            return List.of(
                    reading.with(operands.stream().map(Synonyms::lowerHalf).toList()));
        }
        if (readsSelector(reading)) {
            Arg selector = resized(operands.get(operands.size() - 1), new Arg.Reg(Register.EAX));
            return List.of(reading.sized(0, 0)
                    .with(operands.size() == 1 ? List.of(selector) : List.of(operands.get(0), selector)));
        }
        if (X87_BINARY.matcher(name).matches()) {
            boolean pops = name.endsWith("p");
            return pops && operands.size() == 2
                    ? List.of(reading, exchanged(reading, 0))
                    : List.of(operands.isEmpty() && !pops ? reading.named(name + "p") : reading);
        }
        if (operands.size() >= 3 && isExtended(operands.get(2)) && commutes(reading)) {
            return List.of(reading, exchanged(reading, 1));
        }
        return operands.size() == 2 ? ofPair(reading) : List.of(ofOther(reading));
    }

    private static Reading rename(Reading reading) {
        String name = reading.name();
        if (name.equals("movabs")) {
            return new Reading("mov", reading.operands(), reading.size(), 0, true);
        }
        if (NARROW.contains(name)) {
            return reading.named(name.substring(0, name.length() - 1));
        }
        if (name.equals("retfq") || name.equals("retfw")) {
            return reading.named("retf").sized(name.endsWith("q") ? Long.BYTES : Short.BYTES, 0);
        }
        if (RENAMED.containsKey(name)) {
            return reading.named(RENAMED.get(name));
        }
        return Forms.has(name) ? reading : Predicates.resolve(reading);
    }

    private static boolean commutes(Reading reading) {
        Arg last = reading.operands().get(reading.operands().size() - 1);
        if (last instanceof Arg.Imm immediate && immediate.value() instanceof Expression.Literal predicate) {
            return reading.name().matches("vcmpp[sd]") && SYMMETRIC_PREDICATES.contains(predicate.value() & 3);
        }
        return COMMUTATIVE.matcher(reading.name()).matches();
    }

    /** Whether it reads 16 bits of a register whatever its prefixes say, so that it needs none. */
    private static boolean readsSelector(Reading reading) {
        List<Arg> operands = reading.operands();
        if (operands.isEmpty()
                || !(operands.get(operands.size() - 1) instanceof Arg.Reg last)
                || !Register.isGPR16(last.number())) {
            return false;
        }
        return operands.size() == 1
                ? List.of("lldt", "ltr", "verr", "verw", "lmsw", "lkgs").contains(reading.name())
                : operands.size() == 2
                        && operands.get(0) instanceof Arg.Reg first
                        && Register.isSegmentRegister(first.number());
    }

    private static List<Reading> ofPair(Reading reading) {
        Arg first = reading.operands().get(0);
        Arg second = reading.operands().get(1);
        return switch (reading.name()) {
            case "test" -> List.of(second instanceof Arg.Mem ? exchanged(reading, 0) : reading);
            case "xchg" ->
                first.is(Register.RAX) && second.is(Register.RAX)
                        ? List.of(new Reading("nop", List.of()))
                        : List.of(exchanged(reading, 0), reading);
            case "imul" -> List.of(second instanceof Arg.Imm ? reading.with(List.of(first, first, second)) : reading);
            case "div", "idiv" -> List.of(isAccumulator(first) ? reading.with(List.of(second)) : reading);
            case "movsx" -> List.of(reading, reading.named("movsxd").sized(Long.BYTES, reading.sourceSize()));
            case "movd", "vmovd" ->
                List.of(
                        isWhole(first) || isWhole(second)
                                ? reading.named(reading.name().replace('d', 'q'))
                                : reading);
            case "lar", "lsl" -> List.of(reading.with(List.of(first, resized(second, first))));
            default -> List.of(reading);
        };
    }

    private static Reading ofOther(Reading reading) {
        List<Arg> operands = reading.operands();
        if (reading.name().equals("int") && operands.equals(List.of(Arg.Imm.of(BREAKPOINT)))) {
            return new Reading("int3", List.of());
        }
        boolean transfers = reading.name().equals("call") || reading.name().equals("jmp");
        if (transfers && operands.size() == 1 && operands.get(0) instanceof Arg.Mem pointer) {
            boolean far = pointer.size() > Short.BYTES && pointer.size() != Long.BYTES;
            return far ? reading.named("l" + reading.name()) : reading;
        }
        return reading;
    }

    private static Reading withoutImplied(Reading reading, List<Integer> implied) {
        List<Arg> operands = new ArrayList<>(reading.operands());
        int explicit = Forms.of(reading.name()).get(0).kinds().size();
        while (operands.size() > explicit
                && operands.get(operands.size() - 1) instanceof Arg.Reg last
                && implied.contains(last.number())) {
            operands.remove(operands.size() - 1);
        }
        return reading.with(operands);
    }

    private static Reading exchanged(Reading reading, int first) {
        List<Arg> operands = new ArrayList<>(reading.operands());
        Collections.swap(operands, first, first + 1);
        return reading.with(operands);
    }

    private static boolean isExtended(Arg operand) {
        return operand instanceof Arg.Reg reg && Register.getNumber(reg.number()) / EXTENDED_REGISTERS == 1;
    }

    private static boolean isWhole(Arg operand) {
        return operand instanceof Arg.Reg reg && Register.isGPR64(reg.number());
    }

    private static boolean isAccumulator(Arg operand) {
        return operand.is(Register.AL)
                || operand.is(Register.AX)
                || operand.is(Register.EAX)
                || operand.is(Register.RAX);
    }

    private static Arg lowerHalf(Arg operand) {
        return isWhole(operand) ? resized(operand, new Arg.Reg(Register.EAX)) : operand;
    }

    /** A general register of more than a byte, at the size of another. */
    private static Arg resized(Arg operand, Arg model) {
        if (operand instanceof Arg.Reg reg && model instanceof Arg.Reg other && isWords(reg) && isWords(other)) {
            return new Arg.Reg(Register.getBaseRegister(other.number()) + Register.getNumber(reg.number()));
        }
        return operand;
    }

    private static boolean isWords(Arg.Reg reg) {
        return Register.isGPR(reg.number()) && !Register.isGPR8(reg.number());
    }
}
