package dev.irmill.x86.inline;

import dev.irmill.ir.Attribute;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.Function;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.x86.isa.Registers;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses, of all that a call's constraints allow, one way for each operand. */
final class OperandPlan {
    private static final int IMPOSSIBLE = Integer.MIN_VALUE;

    /** In the order of their numbers in the text. */
    final List<AssemblyOperand> operands = new ArrayList<>();

    final Set<Place> clobbers = new LinkedHashSet<>();

    private final Instruction call;
    private final Function function;
    private final Template template;
    private final Codes codes;
    private final boolean blank;

    OperandPlan(Instruction call, InlineAsm asm, Codes codes) {
        this.call = call;
        this.codes = codes;
        function = call.function();
        template = Template.of(asm, function);
        blank = asm.text().isBlank();
        read(Constraint.parseAll(asm.constraints()));
        template.uses()
                .filter(use -> use.operand() >= operands.size())
                .findFirst()
                .ifPresent(use -> {
                    throw Template.error(function, "there is no operand $" + use.operand());
                });
        // An operand that may be in memory goes there only if registers run out.
        if (!choose(false) && !choose(true)) {
            throw CompileException.unsupported("inline assembly that needs more registers than there are", function);
        }
    }

    private void read(List<Constraint> constraints) {
        int arguments = 0;
        int results = 0;
        int labels = 0;
        for (Constraint constraint : constraints) {
            if (constraint.role() == Constraint.Role.CLOBBER) {
                Optional.ofNullable(Place.clobberedBy(constraint.code())).ifPresent(clobbers::add);
            } else if (constraint.hasArgument()) {
                operands.add(passed(constraint, arguments++));
            } else if (constraint.role() == Constraint.Role.OUTPUT) {
                Type type = call.type() instanceof StructType ? call.type().elementAt(results++) : call.type();
                operands.add(new AssemblyOperand(constraint, null, type));
            } else {
                operands.add(new AssemblyOperand(constraint, null, null));
                operands.get(operands.size() - 1).successor = ++labels;
            }
        }
    }

    private AssemblyOperand passed(Constraint constraint, int index) {
        Value argument = call.operand(index);
        if (constraint.indirect()) {
            if (!argument.type().isPointer()) {
                throw Template.error(function, "operand $" + operands.size() + " is indirect, and no pointer");
            }
            Attribute element = call.callSite().attributes().parameter(index).find("elementtype", false);
            return new AssemblyOperand(constraint, argument, element == null ? null : element.type());
        }
        AssemblyOperand operand = new AssemblyOperand(constraint, argument, argument.type());
        for (int slot = 1; call.is(Opcode.CALL_BR) && slot < call.successorCount(); slot++) {
            // So labels were passed before LLVM 15.
            Block target = call.successor(slot).successor(0);
            if (target.isAddressTaken() && argument.equals(target.address(function.symbol()))) {
                if (!constraint.code().equals("X") && !constraint.code().equals("i")) {
                    throw CompileException.unsupported("a callbr that takes its own label in a register", function);
                }
                operand.successor = slot;
            }
        }
        return operand;
    }

    /** Returns whether the registers suffice. */
    private boolean choose(boolean prefersMemory) {
        int alternatives = operands.stream()
                .mapToInt(operand -> operand.constraint.alternatives().size())
                .max()
                .orElse(1);
        int best = 0;
        long bestScore = Long.MIN_VALUE;
        for (int alternative = 0; alternative < alternatives; alternative++) {
            long score = assign(alternative, prefersMemory);
            best = score > bestScore ? alternative : best;
            bestScore = Math.max(score, bestScore);
        }
        assign(best, prefersMemory);
        for (int i = 0; i < operands.size(); i++) {
            check(i);
        }
        return new Pinning(call, operands, clobbers).run();
    }

    /** Gives each operand its best option in one alternative, and returns how good they are together. */
    private long assign(int alternative, boolean prefersMemory) {
        long total = 0;
        // Inputs first, since a tie narrows its output's choice.
        operands.forEach(operand -> operand.tiedInput = null);
        for (int i = operands.size() - 1; i >= 0; i--) {
            AssemblyOperand operand = operands.get(i);
            if (operand.successor >= 0) {
                continue;
            }
            List<List<String>> all = operand.constraint.alternatives();
            int best = IMPOSSIBLE;
            operand.option = null;
            for (String written : all.get(Math.min(alternative, all.size() - 1))) {
                for (String code : Codes.spelledOut(written)) {
                    Option option =
                            narrowed(codes.optionFor(code, operand.constraint, operand.type, operand.value()), i);
                    int score = scoreOf(option, operand, code, prefersMemory);
                    operand.option = score > best ? option : operand.option;
                    best = Math.max(best, score);
                }
            }
            if (operand.option instanceof Option.Tied tied && tied.output() < i) {
                operands.get(tied.output()).tiedInput = operand;
            }
            total += best;
        }
        return total;
    }

    private @Nullable Option narrowed(@Nullable Option option, int index) {
        if (!(option instanceof Option.InRegister chosen) || chosen.bank() != Place.Bank.GENERAL) {
            return option;
        }
        AssemblyOperand operand = operands.get(index);
        long allowed = chosen.allowed();
        if (blank && allowed == 1 << Registers.RBP && (!operand.isOutput() || operand.tiedInput != null)) {
            allowed = Codes.GENERAL; // No instruction can tell, and it may be the frame pointer.
        }
        boolean high = template.uses()
                .anyMatch(use -> use.modifier().equals("h")
                        && (use.operand() == index || operands.get(use.operand()) == operand.tiedInput));
        allowed &= high ? Codes.WITH_HIGH_BYTE : -1;
        return allowed == 0 ? null : new Option.InRegister(chosen.bank(), allowed, chosen.held(), chosen.paired());
    }

    private static int scoreOf(@Nullable Option option, AssemblyOperand operand, String code, boolean prefersMemory) {
        if (option == null) {
            return IMPOSSIBLE;
        }
        if (option instanceof Option.Immediate immediate) {
            // Position-independent code cannot have an address as an immediate, unless the text means a branch to it.
            return immediate.value() instanceof ConstantInt || code.equals("X") ? 6 : 0;
        }
        if (option instanceof Option.InRegister chosen) {
            Type type = Objects.requireNonNull(operand.type);
            boolean natural = (chosen.bank() == Place.Bank.GENERAL) != (type.isFloat() || type.isVector());
            return natural ? 4 : 3;
        }
        if (option instanceof Option.Tied) {
            return 4;
        }
        AssemblyOperand input = operand.isOutput() ? operand.tiedInput : operand;
        return prefersMemory || (input != null && input.constraint.indirect()) ? 5 : 1;
    }

    private void check(int index) {
        AssemblyOperand operand = operands.get(index);
        if (operand.successor < 0 && operand.option == null) {
            String wanted = operand.constraint.alternatives().stream()
                    .map(all -> String.join("", all))
                    .collect(Collectors.joining("|"));
            boolean variable = operand.value() != null && !(operand.value() instanceof Constant);
            String what = operand.value() instanceof ConstantInt number
                    ? "the number " + number
                    : (variable ? "a variable of type " : "") + operand.type;
            throw CompileException.unsupported(
                    "inline assembly with " + what + " for the constraint '" + wanted + "'", function);
        }
        if (operand.option instanceof Option.Tied tied) {
            AssemblyOperand output = tied.output() < index ? operands.get(tied.output()) : null;
            boolean flag = output != null
                    && output.option instanceof Option.InRegister chosen
                    && chosen.bank() == Place.Bank.FLAG;
            if (output == null || !output.isOutput() || output.tiedInput != operand || flag || operand.type == null) {
                throw Template.error(function, "operand $" + index + " cannot be tied to $" + tied.output());
            }
        }
    }
}
