package dev.irmill.codegen.legalize;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Value;
import java.util.Locale;
import java.util.Objects;

/**
 * Turns {@code llvm.experimental.constrained.*} into plain instructions that are marked
 * {@linkplain StrictFloat strict}. The rounding argument only says what the mode is known to be, and the hardware reads
 * the mode itself.
 */
final class ConstrainedCalls {
    private static final String PREFIX = Intrinsic.EXPERIMENTAL_CONSTRAINED.baseName() + ".";

    private ConstrainedCalls() {}

    static Value expand(Emitter emit, Instruction call) {
        String rest = Objects.requireNonNull(call.calledFunction()).name().substring(PREFIX.length());
        String operation = rest.split("\\.", 2)[0];
        Value[] operands = Signatures.operandsOf(call).stream()
                .limit(call.argumentCount())
                .filter(operand -> !(operand instanceof MetadataValue))
                .toArray(Value[]::new);
        Instruction plain = switch (operation) {
            case "fadd", "fsub", "fmul", "fdiv", "frem" ->
                Instructions.binary(opcode(operation), operands[0], operands[1], 0);
            case "fptosi", "fptoui", "sitofp", "uitofp", "fptrunc", "fpext" ->
                Instructions.cast(opcode(operation), operands[0], call.type());
            case "fcmp", "fcmps" -> Instructions.compare(predicate(emit, call), operands[0], operands[1]);
            default -> {
                Intrinsic intrinsic = Intrinsic.named("llvm." + operation);
                if (intrinsic == Intrinsic.OTHER) {
                    throw emit.refuse("the intrinsic " + call.callee());
                }
                yield emit.intrinsicCall(intrinsic, call.type(), operands);
            }
        };
        plain.addFlags(StrictFloat.STRICT | (operation.equals("fcmps") ? StrictFloat.SIGNALING : 0));
        return emit.builder.insert(plain);
    }

    private static Opcode opcode(String keyword) {
        return Opcode.valueOf(keyword.toUpperCase(Locale.ROOT));
    }

    private static Predicate predicate(Emitter emit, Instruction call) {
        if (call.operand(2) instanceof MetadataValue value && value.metadata() instanceof Metadata.Text text) {
            for (Predicate predicate : Predicate.values()) {
                if (predicate.isFloat() && predicate.keyword().equals(text.text())) {
                    return predicate;
                }
            }
        }
        throw CompileException.invalid(call.callee() + " has no valid predicate, in function " + emit.function);
    }
}
