package dev.irmill.x86.assembler;

import com.github.icedland.iced.x86.Register;
import dev.irmill.codegen.assembly.Expression;
import dev.irmill.codegen.assembly.ExpressionParser;
import dev.irmill.codegen.assembly.Output;
import dev.irmill.codegen.assembly.Scanner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Reads AT&amp;T's operands, such as {@code $1}, {@code %eax} and {@code %fs:8(%rax,%rcx,4)}. */
final class AttSyntax extends Syntax {
    AttSyntax(Scanner in, Output out) {
        super(in, out);
    }

    @Override
    List<Reading> readings() {
        List<Arg> operands = new ArrayList<>(request.operands);
        if (!request.mnemonic.startsWith("enter")) {
            Collections.reverse(operands);
        }
        return AttMnemonics.readings(request.mnemonic, operands);
    }

    @Override
    Arg operand() {
        int start = in.position();
        if (in.accept("$")) {
            return new Arg.Imm(new ExpressionParser(in, out).parse());
        }
        boolean indirect = in.accept("*");
        int segment = register(true);
        if (segment != Register.NONE && !(Register.isSegmentRegister(segment) && in.accept(":"))) {
            return new Arg.Reg(segment);
        }
        indirect |= in.accept("*");
        Expression displacement = startsRegisters() ? Expression.Literal.ZERO : new ExpressionParser(in, out).parse();
        if (!in.accept("(")) {
            boolean bare = !indirect && segment == Register.NONE;
            return new Arg.Mem(segment, Register.NONE, Register.NONE, 1, displacement, 0, bare);
        }
        int base = register(true);
        int index = Register.NONE;
        long scale = 1;
        if (in.accept(",")) {
            index = register(true);
            if ((index == Register.NONE || in.accept(",")) && in.peek() != ')') {
                scale = new ExpressionParser(in, out).constant();
            }
        }
        in.expect(")");
        Arg.Mem address =
                new Arg.Mem(segment, base, index, index == Register.NONE ? 1 : scaleOf(scale), displacement, 0, false);
        // The port of in and out may be written as if it were an address.
        return address.isJust(Register.DX) && request.mnemonic.matches("(in|out)s?[bwl]?")
                ? new Arg.Reg(Register.DX)
                : checked(address, start);
    }

    /** Whether a parenthesis comes next that opens the registers, and no expression. */
    private boolean startsRegisters() {
        int start = in.position();
        boolean found = in.accept("(") && (in.peek() == ',' || register(true) != Register.NONE);
        in.reset(start);
        return found;
    }
}
