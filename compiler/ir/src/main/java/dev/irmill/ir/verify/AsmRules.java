package dev.irmill.ir.verify;

import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;

/** Whether the constraints of inline assembly fit its call. */
final class AsmRules {
    private AsmRules() {}

    static void check(Instruction call, InlineAsm asm) {
        int results = 0;
        int arguments = 0;
        int labels = 0;
        for (String constraint :
                asm.constraints().isEmpty() ? new String[0] : asm.constraints().split(",", -1)) {
            Require.that(!constraint.isEmpty(), "inline assembly has an empty constraint");
            if (constraint.startsWith("!")) {
                labels++;
            } else if (constraint.startsWith("=") && !constraint.startsWith("=*")) {
                results++;
            } else if (!constraint.startsWith("~")) {
                arguments++;
            }
        }
        Type type = call.type();
        long given = type.isVoid() ? 0 : type instanceof StructType ? type.elementCount() : 1;
        Require.that(
                given == results, "inline assembly has %s output constraints, which its result does not fit", results);
        Require.that(call.argumentCount() == arguments, "inline assembly has constraints for %s arguments", arguments);
        int targets = call.is(Opcode.CALL_BR) ? call.successorCount() - 1 : 0;
        boolean passedAsArguments = labels == 0 && targets > 0 && arguments >= targets; // so before LLVM 15
        Require.that(labels == targets || passedAsArguments, "inline assembly has constraints for %s labels", labels);
    }
}
